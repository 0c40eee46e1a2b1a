// Package githubtest serves, on loopback, the part of GitHub's REST API that
// gatepost uses. It knows one repository with one pull request.
package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"
)

// What the server answers to.
const (
	Repository = "example/site"
	Number     = 7
	Token      = "test-token"
)

// User is the author of a review or a comment.
type User struct {
	Login string `json:"login"`
}

// Review is a review of the pull request.
type Review struct {
	User        User      `json:"user"`
	State       string    `json:"state"`
	Body        string    `json:"body"`
	CommitID    string    `json:"commit_id"`
	SubmittedAt time.Time `json:"submitted_at"`
}

// Comment is a comment on the pull request.
type Comment struct {
	ID        int       `json:"id"`
	User      User      `json:"user"`
	Body      string    `json:"body"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// State is what the server knows.
type State struct {
	// Head is the pull request's head commit.
	Head     string
	Reviews  []Review
	Comments []Comment
	// ReadOnly refuses writes, as with the token of a fork's pull request.
	ReadOnly bool
	// Outages is how many of the next requests fail with status 502.
	Outages int
}

// Server is the API. The user "writer" has write permission, and "reader" has not.
type Server struct {
	URL string
	// Mux takes further handlers, such as one for downloads.
	Mux *http.ServeMux

	mu    sync.Mutex
	state State
}

// New starts a server that ends with the test.
func New(tb testing.TB) *Server {
	tb.Helper()
	s := &Server{Mux: http.NewServeMux()}
	server := httptest.NewServer(s.Mux)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	pull, issue := fmt.Sprint("pulls/", Number), fmt.Sprint("issues/", Number)
	s.handle("GET", pull, func(http.ResponseWriter, *http.Request) any {
		return map[string]any{"number": Number, "head": map[string]string{"sha": s.state.Head}}
	})
	s.handle("GET", "commits/{id}/pulls", func(http.ResponseWriter, *http.Request) any {
		return []any{map[string]any{"number": Number, "head": map[string]string{"sha": s.state.Head}}}
	})
	s.handle("GET", pull+"/reviews", func(w http.ResponseWriter, r *http.Request) any {
		return page(w, r, s.state.Reviews)
	})
	s.handle("GET", issue+"/comments", func(w http.ResponseWriter, r *http.Request) any {
		return page(w, r, s.state.Comments)
	})
	s.handle("GET", "collaborators/writer/permission", permission("write"))
	s.handle("GET", "collaborators/reader/permission", permission("read"))
	s.handle("POST", issue+"/comments", func(_ http.ResponseWriter, r *http.Request) any {
		comment := Comment{ID: len(s.state.Comments), User: User{"github-actions[bot]"}}
		_ = json.NewDecoder(r.Body).Decode(&comment)
		s.state.Comments = append(s.state.Comments, comment)
		return comment
	})
	s.handle("PATCH", "issues/comments/{id}", func(_ http.ResponseWriter, r *http.Request) any {
		id, _ := strconv.Atoi(r.PathValue("id"))
		_ = json.NewDecoder(r.Body).Decode(&s.state.Comments[id])
		return s.state.Comments[id]
	})
	return s
}

// Set replaces the state.
func (s *Server) Set(state State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = state
}

// Comments returns the pull request's comments.
func (s *Server) Comments() []Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Comments
}

type handler func(http.ResponseWriter, *http.Request) any

func (s *Server) handle(method, path string, answer handler) {
	s.Mux.HandleFunc(method+" /repos/"+Repository+"/"+path, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case s.state.Outages > 0:
			s.state.Outages--
			w.WriteHeader(http.StatusBadGateway)
		case r.Header.Get("Authorization") != "Bearer "+Token:
			http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
		case s.state.ReadOnly && method != "GET":
			http.Error(w, `{"message": "Resource not accessible by integration"}`, http.StatusForbidden)
		default:
			_ = json.NewEncoder(w).Encode(answer(w, r))
		}
	})
}

func permission(level string) handler {
	return func(http.ResponseWriter, *http.Request) any { return map[string]string{"permission": level} }
}

// page returns the requested page of a list, and links to the next.
func page[T any](w http.ResponseWriter, r *http.Request, all []T) []T {
	size, err := strconv.Atoi(r.FormValue("per_page"))
	if err != nil {
		size = 30
	}
	number, _ := strconv.Atoi(r.FormValue("page"))
	number, size = max(number, 1), min(size, 100)
	if number*size < len(all) {
		link := fmt.Sprintf("http://%s%s?per_page=%d&page=", r.Host, r.URL.Path, size)
		w.Header().Set("Link", fmt.Sprintf(`<%s1>; rel="first", <%[1]s%d>; rel="next"`, link, number+1))
	}
	return append([]T{}, all[min((number-1)*size, len(all)):min(number*size, len(all))]...)
}
