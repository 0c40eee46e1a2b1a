// Package telegram is a client for the few Bot API methods that gatepost uses.
// The token goes only to the configured address, and is in no error.
package telegram

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
)

// TokenVariable names the environment variable that holds the bot's token.
const TokenVariable = "GATEPOST_TELEGRAM_TOKEN"

const (
	defaultAPI       = "https://api.telegram.org"
	requestTimeout   = 15 * time.Second
	pollTimeout      = 50 * time.Second
	maxResponseBytes = 8 << 20
)

// Client calls the API as one bot.
type Client struct {
	api, token string
}

// New returns the client of the bot whose token is in the environment. An empty
// apiURL means Telegram's own servers.
func New(apiURL string) (*Client, error) {
	if token() == "" {
		return nil, fmt.Errorf("%s is not set", TokenVariable)
	}
	return &Client{api: strings.TrimRight(cmp.Or(apiURL, defaultAPI), "/"), token: token()}, nil
}

func token() string { return strings.TrimSpace(os.Getenv(TokenVariable)) }

// BotID returns the public number of the bot whose token is in the environment,
// or "" if there is none.
func BotID() string {
	id, _, found := strings.Cut(token(), ":")
	if !found || strings.Trim(id, "0123456789") != "" {
		return ""
	}
	return id
}

// Error is a refusal by the API.
type Error struct {
	Code        int
	Description string
	// RetryAfter is how long flood control asks the bot to stay quiet.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return fmt.Sprintf("Telegram answered %d: %s", e.Code, e.Description) }

// Send posts a message, without a preview of any link in it.
func (c *Client) Send(ctx context.Context, to Place, message *HTML, buttons ...Button) error {
	params := map[string]any{
		"chat_id": to.ChatID, "text": message.String(), "parse_mode": "HTML",
		"link_preview_options": map[string]bool{"is_disabled": true},
	}
	if to.TopicID != 0 {
		params["message_thread_id"] = to.TopicID
	}
	if len(buttons) > 0 {
		params["reply_markup"] = map[string]any{"inline_keyboard": [][]Button{buttons}}
	}
	return c.call(ctx, "sendMessage", requestTimeout, params, nil)
}

// Updates waits for messages and button presses. It confirms, and so discards,
// every update below offset.
func (c *Client) Updates(ctx context.Context, offset int64) ([]Update, error) {
	var updates []Update
	err := c.call(ctx, "getUpdates", pollTimeout+requestTimeout, map[string]any{
		"offset": offset, "timeout": int(pollTimeout.Seconds()),
		"allowed_updates": []string{"message", "callback_query"},
	}, &updates)
	return updates, err
}

// Answer shows a short notice to whoever pressed a button.
func (c *Client) Answer(ctx context.Context, press *Press, notice string) error {
	const maxNotice = 200
	params := map[string]any{"callback_query_id": press.ID, "text": text.Clip(text.Line(notice), maxNotice)}
	return c.call(ctx, "answerCallbackQuery", requestTimeout, params, nil)
}

// RemoveButtons takes the buttons off a message.
func (c *Client) RemoveButtons(ctx context.Context, message *Message) error {
	params := map[string]any{"chat_id": message.Chat.ID, "message_id": message.ID}
	return c.call(ctx, "editMessageReplyMarkup", requestTimeout, params, nil)
}

func (c *Client) call(ctx context.Context, method string, timeout time.Duration, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var reply struct {
		OK          bool            `json:"ok"`
		Result      json.RawMessage `json:"result"`
		Code        int             `json:"error_code"`
		Description string          `json:"description"`
		Parameters  struct {
			RetryAfter int   `json:"retry_after"`
			MigrateTo  int64 `json:"migrate_to_chat_id"`
		} `json:"parameters"`
	}
	status, body, err := c.post(ctx, method, params)
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err // The rest is the address, with the token.
		}
		return fmt.Errorf("call Telegram: %s", c.scrub(err.Error()))
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return &Error{Code: status, Description: "the reply is not from the Bot API; check api_url"}
	}
	if !reply.OK {
		if id := reply.Parameters.MigrateTo; id != 0 {
			reply.Description += fmt.Sprintf("; set chat_id to %d", id)
		}
		return &Error{cmp.Or(reply.Code, status), c.scrub(reply.Description),
			time.Duration(reply.Parameters.RetryAfter) * time.Second}
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}

func (c *Client) post(ctx context.Context, method string, params any) (status int, body []byte, err error) {
	body, err = json.Marshal(params)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.api+"/bot"+c.token+"/"+method,
		bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect would hand the token to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	return response.StatusCode, body, err
}

// scrub cleans text from a server or proxy, which may quote the address.
func (c *Client) scrub(s string) string {
	private := c.token[strings.IndexByte(c.token, ':')+1:]
	return text.Line(text.Clip(strings.ReplaceAll(s, cmp.Or(private, c.token), secret.Mask), 300))
}
