# The students' image, for PrairieLearn. That platform starts a container as the image's user, and
# only root can write to the /grade that it mounts. Kernels still run as an unprivileged user.
ARG IMAGE
FROM $IMAGE
USER 0
