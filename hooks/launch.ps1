# launch.sh for PowerShell, in which Claude Code runs hooks on a Windows that has no Git Bash.
. "$PSScriptRoot/../scripts/_python.ps1"
$env:ABSTRACT_LAUNCHER = 'run.ps1'
$python = Find-Python
if ($python) { & $python -I -S -X utf8 "$PSScriptRoot/main.py" 2> $null }
