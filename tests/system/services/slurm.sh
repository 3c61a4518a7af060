# A real Slurm with one node. One task is killed, and everyone still gets the correct score.
ip link add near type veth peer name far # without a second address Slurm resolves nothing
ip address add 192.0.2.1/24 dev near
ip link set near up
mkdir state spool
export SLURM_CONF=$PWD/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/controller.pid
SlurmdPidFile=$PWD/node.pid
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
END
slurmctld -D >controller.log 2>&1 &
slurmd -D -N node >node.log 2>&1 &
until sinfo -h -o %T | grep -qx idle; do kill -0 $!; sleep 0.5; done

for number in 1 2 3 4 5 6 7 8 9; do
    write_kernel fails-hidden class/s$number && echo "// $number" >>class/s$number/twice.cl
done
write_kernel racy class/racy
grade 2 class --slurm --sbatch=--partition=absent
assert_contains 'Slurm refused the job'

CLGRADE_TOKEN=not-for-nodes "$CLGRADE" grade twice class --out out --course course --slurm --tasks 2 \
    --jobs 1 --device pocl >log 2>&1 &
grader=$!
until grep -q Checking out/.staff/slurm/*-1.log 2>/dev/null; do kill -0 $grader; sleep 0.1; done
assert_absent not-for-nodes state
scancel --signal=KILL --full "$(basename out/.staff/slurm/*-1.log -1.log)_1"
wait $grader || { cat log && false; }
assert_contains 'Some work is left' log
assert_absent Checking log
assert_scores racy,failed,10,90
[ "$(grep -c '^s[1-9],failed,75,90,' out/grades.csv)" = 9 ]
