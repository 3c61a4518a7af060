# In the devcontainer that `clgrade start` describes, a student checks a kernel and pushes it over
# HTTPS and SSH. The servers listen on the loopback interface of a network namespace of their own.
clgrade start histogram work --course ../kit
devcontainer_image=$(print_json_value work/.devcontainer/devcontainer.json image)
devcontainer_user=$(print_json_value work/.devcontainer/devcontainer.json remoteUser)
cp "$ROOT/reference/histogram/solution.cl" work/histogram.cl
git init -q --bare served/https.git
git init -q --bare served/ssh.git

# The image's own trust store, with the server's certificate added.
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
    -keyout key.pem -out cert.pem 2>/dev/null
trust_store=/etc/ssl/certs/ca-certificates.crt
contain --network none --entrypoint cat "$devcontainer_image" $trust_store >trusted.pem
[ "$(grep -c 'BEGIN CERTIFICATE' trusted.pem)" -gt 100 ]
cat cert.pem >>trusted.pem

mkdir ssh
ssh-keygen -q -t ed25519 -N '' -f host-key
ssh-keygen -q -t ed25519 -N '' -f ssh/id_ed25519
cp ssh/id_ed25519.pub authorized-keys
echo "[127.0.0.1]:2222 $(cat host-key.pub)" >ssh/known_hosts
chown -R 1000:1000 work ssh

echo 'ada:{PLAIN}token' >logins
cat >nginx.conf <<END
user root;
pid $PWD/nginx.pid;
events {}
http {
    access_log off;
    server {
        listen 127.0.0.1:8443 ssl;
        ssl_certificate $PWD/cert.pem;
        ssl_certificate_key $PWD/key.pem;
        auth_basic git;
        auth_basic_user_file $PWD/logins;
        location / {
            include /etc/nginx/fastcgi_params;
            fastcgi_param SCRIPT_FILENAME $(git --exec-path)/git-http-backend;
            fastcgi_param GIT_PROJECT_ROOT $PWD/served;
            fastcgi_param GIT_HTTP_EXPORT_ALL 1;
            fastcgi_param PATH_INFO \$uri;
            fastcgi_pass unix:/run/git.socket;
        }
    }
}
END
unshare --net --pid --fork --kill-child --mount-proc sh -exc '
    ip link set lo up
    mount -t tmpfs none /run
    mkdir /run/sshd
    nginx -e stderr -c "$PWD/nginx.conf"
    /usr/sbin/sshd -f /dev/null -h "$PWD/host-key" -o ListenAddress=127.0.0.1:2222 -o PidFile=none \
        -o AuthorizedKeysFile="$PWD/authorized-keys" -o StrictModes=no -o UsePAM=yes
    touch servers-started
    fcgiwrap -s unix:/run/git.socket' &
servers=$!
trap 'kill -KILL $servers' EXIT
until [ -e servers-started ]; do kill -0 $servers; sleep 0.1; done

contain --network "ns:/proc/$servers/ns/net" --http-proxy=false --user "$devcontainer_user" \
    -v "$PWD/work:/workspaces/work" --workdir /workspaces/work -v "$PWD/ssh:/home/$devcontainer_user/.ssh" \
    -v "$PWD/trusted.pem:$trust_store:ro" --entrypoint sh "$devcontainer_image" -exc '
    clgrade check
    git -c user.name=ada -c user.email=ada@example.invalid commit -qam "Write the kernel"
    git push https://ada:token@127.0.0.1:8443/https.git main
    git push "ssh://root@127.0.0.1:2222$0/ssh.git" main' "$PWD/served"
for repository in https ssh; do
    git -C served/$repository.git show main:histogram.cl | cmp - work/histogram.cl
done
