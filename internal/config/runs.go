package config

import (
	"errors"
	"fmt"
	"net/url"
	"time"
)

// MaxWait is the longest approvals.wait. Clients end a hook after ten minutes.
const MaxWait = 9 * time.Minute

// ApprovalOwner lists who may approve from elsewhere than the terminal.
type ApprovalOwner struct {
	GitHub   List[string] `yaml:"github"`
	Telegram List[int64]  `yaml:"telegram"`
}

// Approvals holds the timing of approval requests.
type Approvals struct {
	// TTL is how long a request and its approval stay valid.
	TTL Duration `yaml:"ttl"`
	// Wait is how long a hook waits for an answer before it refuses.
	Wait Duration `yaml:"wait"`
}

// Validate refuses a wait that no client allows.
func (a *Approvals) Validate() error {
	if time.Duration(a.Wait) > MaxWait {
		return fmt.Errorf("approvals.wait is %v; use 9m or less, as clients end a hook after ten minutes",
			time.Duration(a.Wait))
	}
	return nil
}

// Vault says where run records go and how long runs are kept.
type Vault struct {
	Dir string   `yaml:"dir"`
	TTL Duration `yaml:"ttl"`
}

// Audit names the file that gets one line for each decision and verdict.
type Audit struct {
	File string `yaml:"file"`
}

// Notify says where receipts go.
type Notify struct {
	Telegram *Telegram `yaml:"telegram"`
	Webhook  *Webhook  `yaml:"webhook"`

	// Warning opens each message. It says what is wrong with the project's settings.
	Warning string `yaml:"-"`
}

// WithWarning sets Warning, unless there is no receiver.
func (n Notify) WithWarning(warning string) Notify {
	if n != (Notify{}) {
		n.Warning = warning
	}
	return n
}

// Telegram names the ops chat. The token is GATEPOST_TELEGRAM_TOKEN.
type Telegram struct {
	ChatID int64 `yaml:"chat_id"`
	// TopicID is the topic of a forum, which the Bot API calls a message thread.
	TopicID int64  `yaml:"message_thread_id"`
	APIURL  string `yaml:"api_url"`
}

// Validate requires a chat, and a usable address.
func (t *Telegram) Validate() error {
	if t.ChatID == 0 {
		return errors.New("notify.telegram needs a chat_id")
	}
	if t.APIURL == "" {
		return nil
	}
	return checkURL("notify.telegram.api_url", t.APIURL)
}

// Webhook names an address that receives each message as JSON.
type Webhook struct {
	URL string `yaml:"url"`
}

// Validate requires a usable address.
func (w *Webhook) Validate() error { return checkURL("notify.webhook.url", w.URL) }

// checkURL does not quote the address, which may hold a credential.
func checkURL(key, address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%s must start with https:// or http:// and name a host", key)
	}
	return nil
}
