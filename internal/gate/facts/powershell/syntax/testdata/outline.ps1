# Parses each script in a JSON list, runs none, and prints what PowerShell found in each: the commands with the
# number of their arguments, and the method calls. A script that does not parse gives null.
param($List)
$language = 'System.Management.Automation.Language'
$command, $call, $attribute = "$language.CommandAst", "$language.InvokeMemberExpressionAst", "$language.AttributeAst"
foreach ($source in [System.Text.Json.JsonSerializer]::Deserialize((Get-Content -Raw $List), [string[]])) {
    $errors = $null
    $tree = [System.Management.Automation.Language.Parser]::ParseInput($source, [ref]$null, [ref]$errors)
    if ($errors | Where-Object ErrorId -NotMatch 'TypeNotFound|ModuleNotFound') { 'null'; continue }
    $found = foreach ($node in $tree.FindAll({ $args[0] -is $command -or $args[0] -is $call }, $true)) {
        $above = $node
        while ($above -and $above -isnot $attribute) { $above = $above.Parent }
        if ($above) { continue }
        if ($node -is $command) { "$($node.GetCommandName())/$($node.CommandElements.Count - 1)" }
        elseif ($node.Member.Value -ne '.ctor') { ".$(if ($node.Member.StringConstantType) { $node.Member.Value })()" }
    }
    ConvertTo-Json -Compress -InputObject @($found)
}
