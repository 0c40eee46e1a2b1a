//go:build unix

package proc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killTree ends a process's group, and the descendants that have left it.
func killTree(process *os.Process) error {
	var strays []int
	if process.Signal(syscall.SIGSTOP) == nil { // Once it has been waited for, its id may be another's.
		strays = descendants(process.Pid)
	}
	err := syscall.Kill(-process.Pid, syscall.SIGKILL)
	for _, pid := range strays {
		_ = syscall.Kill(-pid, syscall.SIGKILL) // It may lead a group of its own.
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}

// descendants lists the processes below pid. It finds none without Linux's /proc.
func descendants(pid int) (all []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil && child > 1 {
				all = append(append(all, child), descendants(child)...)
			}
		}
	}
	return all
}
