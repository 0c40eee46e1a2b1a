package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// killTree ends a process and its descendants.
func killTree(process *os.Process) error {
	// The handle keeps the id from passing to another process meanwhile.
	err := process.WithHandle(func(uintptr) {
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Pid)).Run() != nil {
			_ = process.Kill()
		}
	})
	if err != nil {
		return os.ErrProcessDone
	}
	return nil
}
