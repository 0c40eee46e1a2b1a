// Package notify tells people about runs. A caller only puts a message in the
// outbox and starts a short-lived sender, so it never waits on the network. A
// message that fails is kept and tried again. The outbox holds no address and
// no token: a sender takes both from the settings then in force.
package notify

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/config"
)

// Kind is what a message is about.
type Kind string

// The only things that gatepost notifies.
const (
	NeedsApproval Kind = "needs_approval"
	Failed        Kind = "failed"
	Completed     Kind = "completed"
	// These are the other ways in which a run can end.
	AwaitsAnswer    Kind = "waiting_for_approval"
	Blocked         Kind = "blocked"
	NothingProduced Kind = "nothing_produced"
)

// keep is how long a message without an expiry of its own is retried.
const keep = 7 * 24 * time.Hour

// Message is one notification, and the body of a webhook call. [Queue] scrubs
// its details, and whoever made it has redacted its action.
type Message struct {
	// ID is the same for every attempt, so that a receiver can drop a repeat.
	ID      string    `json:"id"`
	Kind    Kind      `json:"event"`
	Time    time.Time `json:"ts"`
	RunID   string    `json:"run_id"`
	Project string    `json:"project"`
	Details []string  `json:"details"`
	// Published says that an external write of the run is known to have succeeded.
	Published bool `json:"published,omitempty"`
	// Approval is the id of a request, and Action what it asks for.
	Approval string    `json:"approval,omitempty"`
	Action   string    `json:"action,omitempty"`
	Expires  time.Time `json:"expires,omitzero"`
}

// Heading says in a few words what the message is about.
func (m Message) Heading() string {
	heading := string(m.Kind)
	if m.Kind != NeedsApproval {
		heading = strings.ReplaceAll(heading, "_", " ")
	}
	if m.Published && heading != "" {
		heading += ", published"
	}
	return heading
}

// Parcel is a message that waits for one channel.
type Parcel struct {
	Message Message `json:"message"`
	Channel string  `json:"channel"`
	// Bot is the bot that the run's own environment named, if any.
	Bot string `json:"bot,omitempty"`
	// Error is why the last attempt failed.
	Error string `json:"error,omitempty"`

	file string
}

func (p Parcel) String() string {
	return fmt.Sprintf("%s of run %s has not reached %s: %s", p.Message.Kind, p.Message.RunID, p.Channel, p.Error)
}

// Queue puts the message in the outbox for each configured channel, where it
// waits for [Dispatch]. It sets the message's ID and Time.
func Queue(settings config.Notify, message Message) error {
	message.Time = time.Now().UTC()
	message.Details = slices.Clone(message.Details)
	for i, detail := range message.Details {
		message.Details[i] = secret.Scrub(detail)
	}
	if settings.Warning != "" {
		message.Details = slices.Insert(message.Details, 0, settings.Warning)
	}
	message.ID = checksum.Short(fmt.Sprintln(message.RunID, message.Kind, message.Approval, message.Time), 16)
	for _, channel := range channels() {
		if channel.address(settings) == "" {
			continue
		}
		file, err := store.Path("outbox", message.ID+"-"+channel.name+".json")
		if err == nil {
			err = store.Write(file, Parcel{Message: message, Channel: channel.name, Bot: BotName()})
		}
		if err != nil {
			return fmt.Errorf("queue the notification: %w", err)
		}
	}
	return nil
}

// Dispatch starts a sender if a message of the project is waiting. Its error
// reports the latest one that has failed before.
func Dispatch(project string) error { return dispatch(project, startSender) }

func dispatch(project string, start func() error) error {
	parcels, err := Waiting()
	parcels = slices.DeleteFunc(parcels, func(p Parcel) bool { return p.Message.Project != project })
	if len(parcels) == 0 {
		return err
	}
	for _, parcel := range slices.Backward(parcels) {
		if parcel.Error != "" {
			err = errors.Join(err, fmt.Errorf("%v (it is kept; gatepost send tries again)", parcel))
			break
		}
	}
	return errors.Join(err, start())
}

// Waiting returns the outbox, oldest first. It goes on past a file that it
// cannot read.
func Waiting() ([]Parcel, error) {
	dir, err := store.Path("outbox")
	if err != nil {
		return nil, err
	}
	var parcels []Parcel
	err = store.ReadAll(dir, func(file string, parcel Parcel) {
		parcel.file = file
		parcels = append(parcels, parcel)
	})
	slices.SortStableFunc(parcels, func(a, b Parcel) int { return a.Message.Time.Compare(b.Message.Time) })
	return parcels, err
}

func startSender() error {
	self, err := os.Executable()
	if err == nil {
		err = proc.Detach(proc.Spec{Argv: []string{self, "send", "--linger"}, Dir: filepath.Dir(self)})
	}
	if err != nil {
		return fmt.Errorf("start the sender of notifications: %w", err)
	}
	return nil
}
