function __gatepost_complete
    set -l typed (commandline -opc)
    set -e typed[1]
    set -l last (commandline -ct)
    set -l found (command gatepost completion fish --word=$typed "--word=$last" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$last"
    end
end
complete -c gatepost -f -a '(__gatepost_complete)'
