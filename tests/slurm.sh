#!/usr/bin/env bash
# usage: slurm.sh WAVECHECK
# Runs two nights through nightly/campaign.sbatch on a single-node Slurm of its own. The daemons run
# in new namespaces, where loopback is the only network, and end with this script.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    ((EUID == 0)) || { echo "this test needs root" >&2 && exit 2; }
    exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" --inside "$(realpath "$1")"
fi

export WAVECHECK=$2
script=$(realpath "$(dirname "$0")/../nightly/campaign.sbatch")
work=$(mktemp -d)
trap 'status=$?; ((status == 0)) || tail -n 20 "$work"/*.{log,out}; rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
hostname localhost
ip link set lo up
# Slurm resolves no name unless there is some IPv4 address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=localhost Default=YES
CONF
mkdir state spool
mungekey --create --keyfile="$work/munge.key"
munged --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --log-file="$work/munge.log" --seed-file="$work/munge.seed"
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N localhost >slurmd.log 2>&1 &

eventually() {
    local deadline=$((SECONDS + 90))
    while ((SECONDS < deadline)); do
        "$@" && return
        sleep 0.2
    done
    echo "gave up waiting for: $*" >&2
    return 1
}
node_is_idle() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
nights() { python3 -c 'import json; print(*(len(night["parts"]) for night in json.load(open("home/campaign.json"))["nights"]))'; }

printf '[campaign]\ntime = 8s\n[job sink]\npasses = wc-select-to-branch<as-reviewed>\n' >night.conf
eventually node_is_idle

sbatch --array=0-1 "$script" night.conf home
eventually queue_is_empty
[[ $(nights) == 2 ]]
grep -q '"status": "new"' home/report/report.json

# On the second night one of three shards is lost before it starts.
job=$(sbatch --parsable --hold --array=0-2 "$script" night.conf home)
scancel "${job}_0"
scontrol release "${job}_1,${job}_2"
eventually queue_is_empty
[[ $(nights) == "2 2" ]]
grep -q '"status": "still failing"' home/report/report.json
echo "two nights ran on Slurm and were merged"
