package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/sleep"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/trust"
)

type sendCmd struct {
	Linger bool `help:"Keep trying for two minutes, and print nothing. Hooks start this form."`
}

func (c *sendCmd) Run(ctx context.Context, a *app) error {
	if c.Linger {
		return notify.Linger(ctx, a.receivers)
	}
	sent, kept, err := notify.Deliver(ctx, a.receivers)
	fmt.Fprintf(a.stdout, "%d sent, %d kept\n", sent, len(kept))
	a.reportUnsent(kept)
	if err == nil && len(kept) > 0 {
		return objected
	}
	return err
}

func (a *app) reportUnsent(parcels []notify.Parcel) {
	for _, parcel := range parcels {
		if parcel.Error != "" {
			fmt.Fprintln(a.stderr, "gatepost:", text.Line(parcel.String()))
		}
	}
}

// receivers is [app.trustedConfig] for sending, which goes on while the settings are broken.
func (a *app) receivers(root string) (*config.Config, error) {
	cfg, err := a.trustedConfig(root)
	if err == nil {
		return cfg, nil
	}
	if cfg = trust.Receivers(root, a.catalog); cfg.Notify == (config.Notify{}) {
		return nil, err
	}
	return cfg, nil
}

// trustedConfig returns the configuration that hooks use for the project.
func (a *app) trustedConfig(root string) (*config.Config, error) {
	settings, err := trust.Load(root, a.catalog)
	if err != nil {
		return nil, err
	}
	return settings.Config, nil
}

// deliver sends the waiting messages now. A job's container may end with this
// command, and take a detached sender along.
func (a *app) deliver(ctx context.Context, root string) {
	ctx, cancel := context.WithTimeout(ctx, finishPatience)
	defer cancel()
	_, kept, err := notify.Deliver(ctx, a.receivers)
	isLeftToBot := func(p notify.Parcel) bool { return p.Error == "" }
	for tries := 0; tries < 20 && slices.ContainsFunc(kept, isLeftToBot) && sleep.For(ctx, time.Second/4); tries++ {
		kept, err = notify.Waiting()
	}
	a.reportUnsent(kept)
	if err != nil {
		fmt.Fprintln(a.stderr, "gatepost:", err)
	}
	if len(kept) > 0 {
		_ = notify.Dispatch(root) // What is kept has just been reported.
	}
}
