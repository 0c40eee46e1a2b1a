package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/sleep"
)

const (
	requestTimeout   = 30 * time.Second
	attempts         = 3
	maxResponseBytes = 32 << 20
	maxPages         = 100
)

// Client calls the REST API about one repository.
type Client struct {
	// URL is the API's root, without a final slash.
	URL string
	// Repository is OWNER/NAME.
	Repository string
	Token      string
}

// statusError is an answer other than success.
type statusError struct {
	code    int
	message string
}

func (e *statusError) Error() string { return fmt.Sprintf("status %d: %s", e.code, e.message) }

// user is the author of a review or a comment.
type user struct{ Login string }

// PullRequest returns a pull request as it is now.
func (c *Client) PullRequest(ctx context.Context, number int) (*PullRequest, error) {
	pull := new(PullRequest)
	_, err := c.call(ctx, http.MethodGet, c.address("pulls/%d", number), nil, pull)
	return pull, err
}

func (c *Client) address(format string, args ...any) string {
	return c.URL + "/repos/" + c.Repository + "/" + fmt.Sprintf(format, args...)
}

// list returns all pages of a list.
func list[T any](ctx context.Context, c *Client, address string) ([]T, error) {
	var all []T
	address += "?per_page=100"
	for range maxPages {
		var page []T
		header, err := c.call(ctx, http.MethodGet, address, nil, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		if address = nextPage(header); address == "" {
			return all, nil
		}
		if !strings.HasPrefix(address, c.URL+"/") {
			return nil, fmt.Errorf("the next page is not under %s, so the token is not sent there", c.URL)
		}
	}
	return nil, fmt.Errorf("the list is longer than the limit of %d pages", maxPages)
}

func nextPage(header http.Header) string {
	for link := range strings.SplitSeq(header.Get("Link"), ",") {
		if address, relation, _ := strings.Cut(link, ";"); strings.Contains(relation, `rel="next"`) {
			return strings.Trim(address, " <>")
		}
	}
	return ""
}

// call makes a request. A read is repeated after a fault of the network or the server.
func (c *Client) call(ctx context.Context, method, address string, body, into any) (http.Header, error) {
	for attempt := 1; ; attempt++ {
		header, err := c.send(ctx, method, address, body, into)
		if err == nil {
			return header, nil
		}
		if code := statusOf(err); method != http.MethodGet || 0 < code && code < 500 || attempt == attempts {
			return nil, fmt.Errorf("%s %s: %w", method, strings.TrimPrefix(address, c.URL), err)
		}
		if !sleep.For(ctx, time.Duration(attempt*attempt)*250*time.Millisecond) {
			return nil, ctx.Err()
		}
	}
}

func statusOf(err error) int {
	if status, ok := errors.AsType[*statusError](err); ok {
		return status.code
	}
	return 0
}

func (c *Client) send(ctx context.Context, method, address string, body, into any) (http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &payload)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "gatepost")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(io.LimitReader(response.Body, maxResponseBytes))
	if response.StatusCode >= http.StatusMultipleChoices {
		var refusal struct{ Message string }
		_ = decoder.Decode(&refusal) // The status says enough without it.
		return nil, &statusError{response.StatusCode, cmp.Or(refusal.Message, http.StatusText(response.StatusCode))}
	}
	if into != nil {
		err = decoder.Decode(into)
	}
	return response.Header, err
}
