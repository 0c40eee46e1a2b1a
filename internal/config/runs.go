package config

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

// Vault says where run records go and how long runs are kept.
type Vault struct {
	Dir string   `yaml:"dir"`
	TTL Duration `yaml:"ttl"`
}

// Notify says where receipts go.
type Notify struct {
	Telegram *Telegram `yaml:"telegram"`
	Webhook  *Webhook  `yaml:"webhook"`
}

// Telegram names the ops chat. The token is GATEPOST_TELEGRAM_TOKEN.
type Telegram struct {
	ChatID int64  `yaml:"chat_id"`
	APIURL string `yaml:"api_url"`
}

// Webhook names an address that receives each message as JSON.
type Webhook struct {
	URL string `yaml:"url"`
}
