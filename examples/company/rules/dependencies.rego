package dependencies

deny contains {
	"path": file.path,
	"msg": sprintf("the new dependency %s is not approved", [name]),
	"help": "ask the person to add it to rules/allowed/data.yaml",
} if {
	some file in input.files
	some name in (_names(file.path, file.content) - _names(file.path, file.old_content))
	not name in data.allowed.packages
}

_names(path, text) := {name |
	some key in ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"]
	some name, _ in json.unmarshal(text)[key]
} if {
	regex.match(`(^|/)package\.json$`, path)
	text != ""
} else := {lower(name) | some name in regex.find_n(`(?m)^[A-Za-z][\w.-]*`, text, -1)} if {
	regex.match(`(^|/)requirements[^/]*\.txt$`, path)
} else := set()
