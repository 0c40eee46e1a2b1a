package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/notify/telegram"
)

// channel is one way to reach people.
type channel struct {
	name string
	// address identifies the receiver. It is empty if none is configured.
	address func(config.Notify) string
	// perMinute is how many messages the receiver takes. Zero is no limit.
	perMinute func(config.Notify) int
	send      func(context.Context, config.Notify, Parcel) error
}

const telegramChannel = "telegram"

func channels() []channel {
	return []channel{
		{telegramChannel, telegramAddress, telegramRate, sendTelegram},
		{"webhook", webhookAddress, func(config.Notify) int { return 0 }, sendWebhook},
	}
}

// refusal is a receiver's answer other than success.
type refusal struct {
	error
	status     int
	retryAfter time.Duration
}

func telegramAddress(settings config.Notify) string {
	if settings.Telegram == nil {
		return ""
	}
	return fmt.Sprint(settings.Telegram.ChatID, settings.Telegram.APIURL)
}

func telegramRate(settings config.Notify) int {
	if isGroup := settings.Telegram.ChatID < 0; isGroup {
		return 20
	}
	return 60
}

func sendTelegram(ctx context.Context, settings config.Notify, parcel Parcel) error {
	client, err := telegram.New(settings.Telegram.APIURL)
	if err != nil {
		return err
	}
	if parcel.Bot != "" && parcel.Bot != BotName() {
		return refusal{error: errors.New("it was queued for another bot's token"), status: http.StatusBadRequest}
	}
	body, buttons := telegramMessage(parcel.Message)
	to := telegram.Place{ChatID: settings.Telegram.ChatID, TopicID: settings.Telegram.TopicID}
	err = client.Send(ctx, to, body, buttons...)
	if answer, ok := errors.AsType[*telegram.Error](err); ok {
		return refusal{answer, answer.Code, answer.RetryAfter}
	}
	return err
}

func telegramMessage(message Message) (*telegram.HTML, []telegram.Button) {
	body := new(telegram.HTML).Bold(message.Heading())
	lines := []string{"run " + message.RunID + " in " + text.Line(filepath.Base(message.Project))}
	for _, detail := range message.Details {
		lines = append(lines, text.Line(detail))
	}
	details := strings.Join(lines, "\n")
	if message.Kind != NeedsApproval {
		return body.Block(details), nil
	}
	approve := telegram.Button{Text: "Approve once", Data: "/approve " + message.Approval}
	reject := telegram.Button{Text: "Reject", Data: "/reject " + message.Approval}
	body.Text(approve.Data + " or " + reject.Data).Block(text.Clip(details, 2000))
	if body.Fits(message.Action) {
		return body.Block(message.Action), []telegram.Button{approve, reject}
	}
	body.Text("The action is too long to show whole. Read it on a terminal: gatepost approve " + message.Approval)
	return body.Block(message.Action), []telegram.Button{reject}
}

func webhookAddress(settings config.Notify) string {
	if settings.Webhook == nil {
		return ""
	}
	return settings.Webhook.URL
}

func sendWebhook(ctx context.Context, settings config.Notify, parcel Parcel) error {
	message := parcel.Message
	summary := fmt.Sprintf("gatepost: %s, run %s", message.Heading(), message.RunID)
	body, err := json.Marshal(struct {
		Message
		Text string `json:"text"`
	}{message, summary})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, settings.Webhook.URL, bytes.NewReader(body))
	if err != nil {
		return errors.New("notify.webhook.url is not an address")
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			return failure.Err // The rest is the address, which is often a credential.
		}
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return refusal{fmt.Errorf("the server answered %d", response.StatusCode), response.StatusCode,
		time.Duration(seconds) * time.Second}
}
