package telegram

import "encoding/json"

// Update is a message or a button press. Both are nil for any other kind.
type Update struct {
	ID      int64    `json:"update_id"`
	Message *Message `json:"message,omitempty"`
	Press   *Press   `json:"callback_query,omitempty"`
}

// Message is a message in a chat.
type Message struct {
	ID   int64 `json:"message_id"`
	From Peer  `json:"from"`
	Chat Peer  `json:"chat"`
	// Date is in seconds since the Unix epoch.
	Date int64  `json:"date"`
	Text string `json:"text"`
	// ThreadID is the forum's topic if InTopic is set. Replies have one too.
	ThreadID int64 `json:"message_thread_id,omitempty"`
	InTopic  bool  `json:"is_topic_message,omitempty"`
	// ForwardOrigin is set if the text is not the sender's own.
	ForwardOrigin json.RawMessage `json:"forward_origin,omitempty"`
}

// Place is a chat, and in a forum one of its topics.
type Place struct{ ChatID, TopicID int64 }

// Place returns where an answer to the message belongs.
func (m *Message) Place() Place {
	if m.InTopic {
		return Place{m.Chat.ID, m.ThreadID}
	}
	return Place{ChatID: m.Chat.ID}
}

// Peer is a user or a chat.
type Peer struct {
	ID int64 `json:"id"`
}

// Press is the press of a [Button], which the API calls a callback query.
type Press struct {
	ID      string   `json:"id"`
	From    Peer     `json:"from"`
	Message *Message `json:"message,omitempty"`
	Data    string   `json:"data"`
}

// Button is a button under a message. Data has at most 64 bytes.
type Button struct {
	Text string `json:"text"`
	Data string `json:"callback_data"`
}
