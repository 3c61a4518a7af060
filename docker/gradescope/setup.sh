#!/bin/sh
# Gradescope runs this once, as root. Its PoCL is too old, so clgrade gets a root file system
# of its own, with the release that it was built on. MIRROR optionally selects the package mirror.
set -eu
cd /autograder/source
. ./os-release
system=/autograder/system

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends debootstrap gpgv >/dev/null
case $ID in
ubuntu) components=main,universe script=gutsy mirror=http://archive.ubuntu.com/ubuntu ;;
*) components=main script=sid mirror=http://deb.debian.org/debian ;;
esac
debootstrap --variant=minbase --components=$components --keyring="$PWD/keyring.gpg" \
    "$VERSION_CODENAME" $system "${MIRROR:-$mirror}" $script >/dev/null
apt-config dump | grep -i '^Acquire::https\?::Proxy' >$system/etc/apt/apt.conf.d/proxy || true

cp -r clgrade course $system/opt
chmod -R a+rX,u+x $system/opt/clgrade
chmod 700 $system/opt/course
# In a container debootstrap leaves a symbolic link here, which dangles inside the new root.
[ ! -L $system/proc ] || rm $system/proc
# Nothing can be mounted here, and PoCL starts only if it finds the description of at least one core.
core=$system/sys/devices/system/cpu/cpu0/topology
mkdir -p $system/proc $core
echo 1 | tee $core/core_cpus >$core/package_cpus
chroot $system /opt/clgrade/deps
chroot $system apt-get clean
