package site

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

const programName = "gatepost-hugo"

// Program returns the path of gatepost-hugo: beside this program, else on PATH.
func Program() (string, error) {
	if self, err := os.Executable(); err == nil {
		resolved, _ := filepath.EvalSymlinks(self)
		for _, name := range []string{self, resolved} {
			if found, err := exec.LookPath(filepath.Join(filepath.Dir(name), programName)); err == nil && filepath.IsAbs(found) {
				return found, nil
			}
		}
	}
	found, err := exec.LookPath(programName)
	if err != nil {
		return "", fmt.Errorf("%s is neither beside gatepost nor on PATH; install the two together", programName)
	}
	return found, nil
}

// command returns how to start gatepost-hugo.
func command(launch wire.Launch) (proc.Spec, error) {
	program, err := Program()
	if err != nil {
		return proc.Spec{}, err
	}
	argument, err := json.Marshal(launch)
	spec := proc.Spec{Argv: []string{program, string(argument)}, Dir: filepath.Join(launch.Root, launch.Dir)}
	return spec, err
}

// startCold starts a process that ends with the line.
func startCold(ctx context.Context, options wire.Options) (*line, error) {
	spec, err := command(wire.Launch{Options: options})
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(context.WithoutCancel(ctx)) // Other checks share the process.
	cmd := proc.Command(ctx, spec.Argv[0], spec.Argv[1:]...)
	stderr := &firstBytes{}
	cmd.Dir, cmd.Stderr = spec.Dir, stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		kill()
		return nil, fmt.Errorf("start %s: %w", programName, err)
	}
	return newLine(out, in, func() string {
		kill()
		_ = cmd.Wait() // It was just killed.
		return string(*stderr)
	}), nil
}

// firstBytes keeps the start of what is written to it, where a crash names its cause.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), 1024-len(*b))]...)
	return len(data), nil
}

func allowsWarm(env checks.Env) bool {
	return env.Warm && env.CacheDir != "" && os.Getenv("GATEPOST_WARM") != "0"
}

// Prewarm starts the project's warm Hugo process, if env allows one and the
// project has a site, so that the first edit finds the site read. It returns
// at once; a failure only means that the next check runs cold.
func Prewarm(env checks.Env) {
	if options, err := optionsOf(env); err == nil && allowsWarm(env) {
		if address, err := addressFile(options); err == nil {
			if connection, err := dial(address); err == nil {
				_ = connection.Close()
				return
			}
			_ = detach(wire.Launch{Options: options, AddressFile: address, Prepare: true})
		}
	}
}

// addressFile returns where the warm process for these options leaves the path
// of its socket. The name covers all that a running process could not notice,
// so another version or environment never reaches it.
func addressFile(options wire.Options) (string, error) {
	program, err := Program()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(program)
	if err != nil {
		return "", err
	}
	environment := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return !strings.HasPrefix(name, "HUGO") && name != "PATH" && name != "CI"
	})
	slices.Sort(environment)
	sum := sha256.Sum256(fmt.Append(nil, options, program, info.Size(), info.ModTime().UnixNano(), environment))
	return filepath.Join(options.CacheDir, "hugo", "warm", fmt.Sprintf("%x", sum[:12])), nil
}

func detach(launch wire.Launch) error {
	spec, err := command(launch)
	if err != nil {
		return err
	}
	spec.Dir = os.TempDir() // On Windows, a working folder cannot be deleted.
	return proc.Detach(spec)
}

func dial(addressFile string) (net.Conn, error) {
	socket, err := os.ReadFile(addressFile)
	if err != nil {
		return nil, err
	}
	return net.Dial("unix", string(socket))
}

// How long, and how often, a warm process that was just started is tried.
const (
	startLimit   = 2 * time.Second
	dialInterval = 2 * time.Millisecond
)

// dialWarm connects to the warm process, and starts one if there is none.
func dialWarm(ctx context.Context, options wire.Options) (*line, error) {
	address, err := addressFile(options)
	if err != nil {
		return nil, err
	}
	connection, err := dial(address)
	if err != nil {
		if err := detach(wire.Launch{Options: options, AddressFile: address}); err != nil {
			return nil, err
		}
	}
	for start := time.Now(); err != nil; connection, err = dial(address) {
		if ctx.Err() != nil || time.Since(start) > startLimit {
			return nil, err
		}
		time.Sleep(dialInterval)
	}
	return newLine(connection, connection, func() string {
		_ = connection.Close()
		return ""
	}), nil
}
