# `& run.ps1 review.py ARGUMENTS` is run.sh for PowerShell.
. "$PSScriptRoot/_python.ps1"
$job = Join-Path $PSScriptRoot ("$($args[0])" -replace '(\.py)?$' -replace '$', '.py')
if ("$($args[0])" -cnotmatch '^[a-z_.]+$' -or -not (Test-Path -LiteralPath $job)) {
    [Console]::Error.WriteLine("abstract: there is no script called '$($args[0])'. Give the name of one in $PSScriptRoot.")
    exit 2
}
$python = Find-Python
if (-not $python) {
    [Console]::Error.WriteLine('abstract: no Python 3.9 or later was found as python3, python or py. Install one, or set ABSTRACT_PYTHON to its path.')
    exit 2
}
$rest = @($args | Select-Object -Skip 1)
$env:ABSTRACT_LAUNCHER = 'run.ps1'
$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
if ($MyInvocation.ExpectingInput) { $input | & $python $job @rest } else { & $python $job @rest }
exit $LASTEXITCODE
