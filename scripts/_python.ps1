# How prompts and hooks find Python where Claude Code has only PowerShell. It does what _python.sh does.
function Find-Python {
    foreach ($name in $env:ABSTRACT_PYTHON, 'python3', 'python', 'py') {
        if ($name -and (Get-Command $name -CommandType Application -ErrorAction Ignore)) {
            $null | & $name -I -S -c 'import sys; sys.exit(sys.version_info < (3, 9))' *> $null
            if ($LASTEXITCODE -eq 0) { return $name }
        }
    }
}
