package gate

import (
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

func (x *entry) hasTarget() bool { return x.Push != "" || x.KubeContext != "" || x.Target != "" }

func (x *entry) sureOfTarget(*facts.Command) bool { return false }

func (x *entry) mayTarget(*facts.Command) fit { return mayFit }

func pinTarget(*config.Exception, *facts.Command) bool { return true }
