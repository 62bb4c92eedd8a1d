#!/usr/bin/env bash
# Runs a command with a Slurm of one node, on loopback, that lives in ./slurm and ends with it.
set -euo pipefail
PATH=$PATH:/usr/sbin
home=$PWD/slurm
port=$((20000 + $$ % 5000 * 2))
mkdir -p "$home"/{state,spool}
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$home/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/controller.pid
SlurmdPidFile=$home/node.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
END

# Tries a command for up to half a minute.
await() {
    for _ in {1..150}; do
        "$@" && return
        sleep 0.2
    done
    tail "$home"/*.log >&2
    return 1
}

is_idle() {
    [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]
}

daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
munged --foreground --force "--socket=$home/munge.socket" "--key-file=$home/munge.key" \
    "--pid-file=$home/munge.pid" "--seed-file=$home/munge.seed" &>"$home/munge.log" &
daemons+=($!)
await test -S "$home/munge.socket"
slurmctld -D &>"$home/controller.log" &
daemons+=($!)
slurmd -D -N localhost &>"$home/node.log" &
daemons+=($!)
await is_idle
"$@"
