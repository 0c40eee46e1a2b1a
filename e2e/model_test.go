//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// toolCall is one step of the model's script. The zero value ends an answer.
type toolCall struct {
	name string
	// args is an object, or text for a tool that takes free text.
	args any
}

// model plays a script of tool calls over four providers' protocols, and keeps
// what it was sent. Once the script is used up it answers "done".
type model struct {
	*httptest.Server
	mu       sync.Mutex
	script   []toolCall
	requests []string
}

func newModel(t *testing.T, script ...toolCall) *model {
	t.Helper()
	m := &model{script: script}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

// firstWith returns the number of the first request that held the text, or -1.
// Requests that offer no tools, such as those for a title, do not count.
func (m *model) firstWith(text string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, request := range m.requests {
		if strings.Contains(request, text) {
			return i
		}
	}
	return -1
}

// request returns the body of one request, or nothing if there were fewer.
func (m *model) request(number int) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if number >= len(m.requests) {
		return ""
	}
	return m.requests[number]
}

// lastMessage returns what was newest in one request, as JSON.
func (m *model) lastMessage(number int) string {
	var request struct{ Messages []json.RawMessage }
	if json.Unmarshal([]byte(m.request(number)), &request) != nil || len(request.Messages) == 0 {
		return ""
	}
	return string(request.Messages[len(request.Messages)-1])
}

func (m *model) next(body []byte) (call toolCall, id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var request struct{ Tools []any }
	if json.Unmarshal(body, &request) != nil || len(request.Tools) == 0 {
		return call, "aside"
	}
	m.requests = append(m.requests, string(body))
	if len(m.script) > 0 {
		call, m.script = m.script[0], m.script[1:]
	}
	return call, fmt.Sprintf("call_%d", len(m.requests))
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var frames func(toolCall, string) []any
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		frames = anthropicFrames
	case path == "/v1/responses":
		frames = responsesFrames
	case path == "/v1/chat/completions":
		frames = chatFrames
	case strings.HasSuffix(path, ":streamGenerateContent"):
		frames = geminiFrames
	}
	body, err := io.ReadAll(r.Body)
	if frames == nil || err != nil || len(body) == 0 {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, frame := range frames(m.next(body)) {
		if fields, _ := frame.(object); fields["type"] != nil {
			fmt.Fprintf(w, "event: %s\n", fields["type"])
		}
		fmt.Fprintf(w, "data: %s\n\n", asText(frame))
	}
}

// asText returns text as it is, and anything else as JSON.
func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func anthropicFrames(call toolCall, id string) []any {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if call.name != "" {
		block = object{"type": "tool_use", "id": id, "name": call.name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": asText(call.args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []any{
		object{"type": "message_start", "message": object{
			"id": id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage,
		}},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"},
	}
}

func responsesFrames(call toolCall, id string) []any {
	item := object{"type": "message", "role": "assistant", "content": []any{object{"type": "output_text", "text": "done"}}}
	if input, freeText := call.args.(string); freeText {
		item = object{"type": "custom_tool_call", "call_id": id, "name": call.name, "input": input}
	} else if call.name != "" {
		item = object{"type": "function_call", "call_id": id, "name": call.name, "arguments": asText(call.args)}
	}
	return []any{
		object{"type": "response.created", "response": object{"id": id}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": id}},
	}
}

func chatFrames(call toolCall, id string) []any {
	delta, finish := object{"role": "assistant", "content": "done"}, "stop"
	if call.name != "" {
		function := object{"name": call.name, "arguments": asText(call.args)}
		toolCalls := []any{object{"index": 0, "id": id, "type": "function", "function": function}}
		delta = object{"role": "assistant", "tool_calls": toolCalls}
		finish = "tool_calls"
	}
	return []any{
		object{"id": id, "choices": []any{object{"index": 0, "delta": delta}}},
		object{"id": id, "choices": []any{object{"index": 0, "delta": object{}, "finish_reason": finish}}},
		"[DONE]",
	}
}

func geminiFrames(call toolCall, _ string) []any {
	part := object{"text": "done"}
	if call.name != "" {
		part = object{"functionCall": object{"name": call.name, "args": call.args}}
	}
	candidate := object{"content": object{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}
	return []any{object{"candidates": []any{candidate}}}
}
