# shellcheck shell=bash
_gatepost() {
	local word args=()
	for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
		[[ $word == = ]] || args+=("--word=$word") # bash splits --flag=value in three.
	done
	[[ ${COMP_WORDS[COMP_CWORD]} != = ]] || args+=(--word=)
	COMPREPLY=()
	while IFS= read -r word; do
		COMPREPLY+=("$word")
	done < <(command gatepost completion bash "${args[@]}" 2>/dev/null)
}
complete -o default -F _gatepost gatepost
