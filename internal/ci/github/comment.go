package github

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
)

// commentMark opens every comment that gatepost writes.
const commentMark = "<!-- gatepost:"

// MaxCommentBytes is the most that [Client.Comment] can post.
const MaxCommentBytes = 65000

type comment struct {
	ID        int64
	User      user
	Body      string
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func (c *Client) comments(ctx context.Context, number int) ([]comment, error) {
	return list[comment](ctx, c, c.address("issues/%d/comments", number))
}

// Comment keeps one comment per key on a pull request: it replaces the text of
// the one that it wrote before, or else writes one.
func (c *Client) Comment(ctx context.Context, number int, key, markdown string) error {
	mark := commentMark + checksum.Short(key, 12) + " -->\n"
	comments, err := c.comments(ctx, number)
	if err != nil {
		return err
	}
	method, address := http.MethodPost, c.address("issues/%d/comments", number)
	for _, old := range comments {
		if strings.HasPrefix(old.Body, mark) && c.mayBeSelf(ctx, old.User) {
			method, address = http.MethodPatch, c.address("issues/comments/%d", old.ID)
			break
		}
	}
	_, err = c.call(ctx, method, address, map[string]string{"body": mark + markdown}, nil)
	return err
}

// mayBeSelf keeps the verdict out of a look-alike comment, whose author could
// rewrite it. A workflow's own token is a bot's, and cannot ask for its name.
func (c *Client) mayBeSelf(ctx context.Context, author user) bool {
	if strings.HasSuffix(author.Login, "[bot]") {
		return true
	}
	var self user
	_, err := c.call(ctx, http.MethodGet, c.URL+"/user", nil, &self)
	return err == nil && self.Login == author.Login
}
