package main

deny contains {
	"msg": sprintf("the tag %q is not allowed", [tag]),
	"help": sprintf("use one of %s", [concat(", ", data.style.tags)]),
} if {
	some tag in input.front_matter.tags
	not tag in data.style.tags
}

deny contains {"msg": sprintf("%q is %s", [found, kind]), "line": input.body_line + index, "help": "rewrite it"} if {
	some index, line in split(input.body, "\n")
	some kind, pattern in data.style.banned
	some found in regex.find_n(pattern, line, 1)
}
