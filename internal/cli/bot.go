package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/session/bot"
	"github.com/gatepost/gatepost/internal/session/trust"
)

type botCmd struct{}

func (*botCmd) Run(ctx context.Context, a *app) error {
	root := project.Find(a.dir)
	settings, err := trust.Load(root, a.catalog)
	if err != nil {
		return err
	}
	if slices.Contains(settings.HeldBack, "notify") && settings.Config.Notify.Telegram == nil {
		return errors.New("this project's notify settings decide where the token goes; review them with gatepost trust")
	}
	server := bot.Bot{Root: root, Settings: a.receivers, Log: a.stderr}
	return server.Serve(ctx)
}
