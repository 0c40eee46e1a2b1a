package site

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// command returns how to start gatepost-hugo.
func command(launch wire.Launch) (proc.Spec, error) {
	program, err := second.Path()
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
		return nil, fmt.Errorf("start %s: %w", second.Name, err)
	}
	wait := sync.OnceValue(cmd.Wait)
	started := newLine(out, in, func() string {
		kill()
		_ = wait() // It was just killed.
		return string(*stderr)
	})
	// Killing takes two signals, and gatepost could exit after the first, which only stops the process.
	started.dismiss = func() {
		_ = in.Close() // It fails only if the process is gone.
		go func() {
			defer kill()
			_ = wait() // Nothing depends on how it ends.
		}()
	}
	return started, nil
}

// firstBytes keeps the start of what is written to it, where a crash names its cause.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), 1024-len(*b))]...)
	return len(data), nil
}
