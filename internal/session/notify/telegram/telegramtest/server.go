// Package telegramtest is a loopback Bot API server for tests. It follows the
// API's documentation on tokens, update offsets, long polling, a second poller,
// HTML and size limits, and refuses what Telegram would.
package telegramtest

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/gatepost/gatepost/internal/session/notify/telegram"
)

// Server is one bot's side of the API.
type Server struct {
	URL, Token string

	tb       testing.TB
	mu       sync.Mutex
	calls    []Call
	updates  []telegram.Update
	lastID   int64
	polls    int
	failures []Failure
}

// Call is a call other than a poll that the server accepted.
type Call struct {
	Method  string
	Time    time.Time
	ChatID  int64 `json:"chat_id"`
	TopicID int64 `json:"message_thread_id"`
	// Text is what a person would see.
	Text   string `json:"text"`
	Markup struct {
		Rows [][]telegram.Button `json:"inline_keyboard"`
	} `json:"reply_markup"`
	ParseMode string `json:"parse_mode"`
	Offset    int64  `json:"offset"`
	Timeout   int    `json:"timeout"`
}

// Failure is a refusal that the server is told to give.
type Failure struct {
	Code, RetryAfter int
	Description      string
}

// New starts a server that ends with the test.
func New(tb testing.TB) *Server {
	tb.Helper()
	s := &Server{Token: "7000001:" + strings.Repeat("Ab3", 11) + "zq", tb: tb, lastID: 500}
	server := httptest.NewServer(s)
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Refuse has the next calls of sendMessage fail, one for each failure.
func (s *Server) Refuse(failures ...Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = append(s.failures, failures...)
}

// Push makes an update available to the bot.
func (s *Server) Push(update telegram.Update) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	update.ID = s.lastID
	s.updates = append(s.updates, update)
}

// Say has a user write to the bot in their private chat.
func (s *Server) Say(user int64, text string) {
	peer := telegram.Peer{ID: user}
	s.Push(telegram.Update{Message: &telegram.Message{ID: 1, From: peer, Chat: peer, Date: time.Now().Unix(),
		Text: text}})
}

// Press has a user press a button under a message.
func (s *Server) Press(user int64, message Call, button int) {
	s.Push(telegram.Update{Press: &telegram.Press{
		ID: "press", From: telegram.Peer{ID: user}, Data: message.Markup.Rows[0][button].Data,
		Message: &telegram.Message{ID: 1, Chat: telegram.Peer{ID: message.ChatID}},
	}})
}

// Calls returns the accepted calls of a method.
func (s *Server) Calls(method string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(c Call) bool { return c.Method != method })
}

// Await waits for the nth accepted call of a method, counting from 1.
func (s *Server) Await(method string, n int) Call {
	s.tb.Helper()
	s.until(fmt.Sprintf("call %d of %s", n, method), func() bool { return len(s.Calls(method)) >= n })
	return s.Calls(method)[n-1]
}

// Drain waits until the bot has polled, and has confirmed every update.
func (s *Server) Drain() {
	s.tb.Helper()
	s.until("the bot to confirm its updates", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.polls > 0 && len(s.updates) == 0
	})
}

func (s *Server) until(what string, done func() bool) {
	s.tb.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			s.tb.Fatalf("waited in vain for %s", what)
		}
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, failure := s.answer(r)
	reply := map[string]any{"ok": true, "result": result}
	if failure != nil {
		w.WriteHeader(failure.Code)
		reply = map[string]any{
			"ok": false, "error_code": failure.Code, "description": failure.Description,
			"parameters": map[string]int{"retry_after": failure.RetryAfter},
		}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func (s *Server) answer(r *http.Request) (any, *Failure) {
	method, authorised := strings.CutPrefix(r.URL.Path, "/bot"+s.Token+"/")
	if !authorised {
		return nil, &Failure{Code: http.StatusUnauthorized, Description: "Unauthorized"}
	}
	call := Call{Method: method, Time: time.Now()}
	if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
		return nil, &Failure{Code: http.StatusBadRequest, Description: err.Error()}
	}
	if method == "getUpdates" {
		return s.poll(r, call)
	}
	if fault := call.check(); fault != "" {
		s.tb.Errorf("Telegram would refuse %s: %s", method, fault)
		return nil, &Failure{Code: http.StatusBadRequest, Description: "Bad Request: " + fault}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if method == "sendMessage" && len(s.failures) > 0 {
		failure := s.failures[0]
		s.failures = s.failures[1:]
		return nil, &failure
	}
	s.calls = append(s.calls, call)
	return true, nil
}

// poll holds a call until there is an update, time is up or another poll begins.
func (s *Server) poll(r *http.Request, call Call) (any, *Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.updates = slices.DeleteFunc(s.updates, func(u telegram.Update) bool { return u.ID < call.Offset })
	s.polls++
	own := s.polls
	for len(s.updates) == 0 && r.Context().Err() == nil && time.Since(call.Time).Seconds() < float64(call.Timeout) {
		s.mu.Unlock()
		time.Sleep(5 * time.Millisecond)
		s.mu.Lock()
		if s.polls != own {
			return nil, &Failure{Code: http.StatusConflict,
				Description: "Conflict: terminated by other getUpdates request"}
		}
	}
	return append([]telegram.Update{}, s.updates...), nil
}

var (
	element = regexp.MustCompile(`<b>([^<>]*)</b>|<pre>([^<>]*)</pre>`)
	entity  = regexp.MustCompile(`&(lt|gt|amp|quot|#[0-9]+);`)
)

// check applies the API's limits, and replaces the text with what it shows.
func (c *Call) check() (fault string) {
	if c.ParseMode == "HTML" {
		bare := element.ReplaceAllString(c.Text, "$1$2")
		if strings.ContainsAny(entity.ReplaceAllString(bare, ""), "<>&") {
			return "can't parse entities"
		}
		c.Text = html.UnescapeString(bare)
	}
	length := len(utf16.Encode([]rune(c.Text)))
	if c.Method == "sendMessage" && (length == 0 || length > 4096) ||
		c.Method == "answerCallbackQuery" && length > 200 {
		return fmt.Sprintf("the text has %d characters", length)
	}
	for _, button := range slices.Concat(c.Markup.Rows...) {
		if button.Data == "" || len(button.Data) > 64 {
			return "invalid button data"
		}
	}
	return ""
}
