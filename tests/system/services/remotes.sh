# Clones over HTTPS with a token and over SSH, from servers that this test starts.
for name in ada bob; do
    write_kernel correct work-$name && commit work-$name
    git clone -q --bare work-$name served/$name.git
    git -C served/$name.git update-server-info
done
chmod -R a+rX served

export CLGRADE_TOKEN=s3cret-t0ken CLGRADE_TOKEN_HOST=127.0.0.1:8443 GIT_SSL_CAINFO=$PWD/cert.pem no_proxy='*'
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
    -keyout key.pem -out cert.pem 2>/dev/null
echo "x-access-token:{PLAIN}$CLGRADE_TOKEN" >logins
cat >nginx.conf <<END
pid $PWD/nginx.pid;
events {}
http {
    log_format logins '\$server_port \$remote_user';
    access_log $PWD/requests logins;
    server {
        listen 127.0.0.1:8443 ssl;
        listen 127.0.0.1:8444 ssl;
        ssl_certificate $PWD/cert.pem;
        ssl_certificate_key $PWD/key.pem;
        root $PWD/served;
        auth_basic git;
        auth_basic_user_file $PWD/logins;
    }
}
END
nginx -e stderr -c "$PWD/nginx.conf"

ssh-keygen -q -t ed25519 -N '' -f host-key
ssh-keygen -q -t ed25519 -N '' -f user-key
mount -t tmpfs none /run && mkdir /run/sshd
/usr/sbin/sshd -f /dev/null -h "$PWD/host-key" -o ListenAddress=127.0.0.1:2222 -o PidFile=none \
    -o AuthorizedKeysFile="$PWD/user-key.pub" -o StrictModes=no -o UsePAM=yes
echo "[127.0.0.1]:2222 $(cat host-key.pub)" >hosts
export GIT_SSH_COMMAND="ssh -F /dev/null -i $PWD/user-key -o UserKnownHostsFile=$PWD/hosts"

# The TA's own helper would store the token if git passed it on.
git config -f gitconfig credential.helper "store --file $PWD/stored"
export GIT_CONFIG_GLOBAL=$PWD/gitconfig
cat >roster.csv <<END
username,url
ada,https://127.0.0.1:8443/ada.git
bob,ssh://root@127.0.0.1:2222$PWD/served/bob.git
elsewhere,https://127.0.0.1:8444/ada.git
gone,https://x:pa55word@127.0.0.1:8445/ada.git
command,ext::sh -c touch% ran
END
grade 2 roster.csv --device pocl --skip-speed
assert_scores ada,passed,50 bob,passed,50 elsewhere,error, gone,error, command,error,
assert_contains '8443 x-access-token' requests
assert_absent '8444 x-access-token' requests
test ! -e ran -a ! -s stored
cp output.txt out
assert_exit_status 2 clgrade collect roster.csv --out out/collected
assert_contains 'Collected 2 of 5'
for secret in "$CLGRADE_TOKEN" pa55word; do
    assert_absent "$secret"
    assert_absent "$secret" out
done
