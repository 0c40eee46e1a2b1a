#compdef gatepost
_gatepost() {
	local -a typed found
	typed=("${(@)words[2,CURRENT]}")
	found=(${(f)"$(command gatepost completion zsh "--word=${(@)^typed}" 2>/dev/null)"})
	if (( $#found )); then compadd -- $found; else _files; fi
}
if [[ $funcstack[1] == _gatepost ]]; then _gatepost "$@"; else compdef _gatepost gatepost; fi
