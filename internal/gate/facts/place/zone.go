package place

// Zone is a kind of place. Where zones nest, the innermost wins, so a project
// or home folder inside the temporary folder is not temporary.
type Zone string

// The zones. The first five have a root.
const (
	Project  Zone = "project"
	Worktree Zone = "worktree" // another git worktree of the project
	Added    Zone = "added"    // a further folder that the person put in scope
	Temp     Zone = "temp"
	Home     Zone = "home"
	System   Zone = "system"  // the root, and /etc, /usr, /var, C:/Windows and the like
	Device   Zone = "device"  // a disk or memory device; /dev/null and terminals are not paths
	Other    Zone = "other"   // anywhere else on this machine, such as /srv/www or /mnt/data
	Remote   Zone = "remote"  // on another machine or in a container
	Unknown  Zone = "unknown" // the path starts with something not known
)

// InWorkspace reports whether the zone is the project, one of its worktrees or
// an added folder.
func (z Zone) InWorkspace() bool { return z == Project || z == Worktree || z == Added }

// Access is what an action does to a path.
type Access string

// The kinds of access.
const (
	Read   Access = "read"   // its content is shown, copied or sent
	Write  Access = "write"  // it is created or changed, in content or mode
	Delete Access = "delete" // it is removed
	Move   Access = "move"   // it goes elsewhere; the destination is a Write
	List   Access = "list"   // only its name or metadata is looked at
	Use    Access = "use"    // a program loads or runs it and shows it to nobody
	// Mention is a path among the arguments of a program whose ways with files
	// are not known.
	Mention Access = "mention"
)

// Changes reports whether the access writes, moves or deletes.
func (a Access) Changes() bool { return a == Write || a == Delete || a == Move }
