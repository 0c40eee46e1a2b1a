package externallinks

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

const (
	cacheVersion = 1
	maxCacheAge  = 30 * 24 * time.Hour
)

// cache remembers when links were last good. It goes by the real clock, since
// --now does not move the web. Any trouble with its file only makes it empty.
type cache struct {
	path    string
	options *Options
	now     time.Time
	good    map[string]int64
	added   map[string]int64
}

// cacheFile is the stored form: Unix times by the hash of an address, which may hold a credential.
type cacheFile struct {
	Version int              `json:"version"`
	Good    map[string]int64 `json:"good"`
}

func openCache(dir string, options *Options) *cache {
	c := &cache{options: options, now: time.Now(), added: map[string]int64{}}
	if dir != "" && options.Cache > 0 {
		c.path = filepath.Join(dir, "links", "good.json")
		c.good = c.read()
	}
	return c
}

func (c *cache) read() map[string]int64 {
	var stored cacheFile
	content, err := os.ReadFile(c.path)
	if err != nil || json.Unmarshal(content, &stored) != nil || stored.Version != cacheVersion || stored.Good == nil {
		return map[string]int64{}
	}
	return stored.Good
}

// key keeps apart what was reached with private hosts allowed.
func (c *cache) key(address string) string {
	return checksum.Short(fmt.Sprintf("%t %s", c.options.PrivateHosts, address), 32)
}

func (c *cache) within(checked int64, limit time.Duration) bool {
	age := c.now.Sub(time.Unix(checked, 0))
	return age > -time.Hour && age < limit // A run that began later may have written first.
}

func (c *cache) has(address string) bool {
	checked, ok := c.good[c.key(address)]
	return ok && c.within(checked, time.Duration(c.options.Cache))
}

func (c *cache) add(address string) { c.added[c.key(address)] = c.now.Unix() }

// save reads the file afresh, to keep what other runs have added meanwhile.
func (c *cache) save() {
	if c.path == "" || len(c.added) == 0 {
		return
	}
	good := c.read()
	maps.Copy(good, c.added)
	maps.DeleteFunc(good, func(_ string, checked int64) bool { return !c.within(checked, maxCacheAge) })
	if content, err := json.Marshal(cacheFile{Version: cacheVersion, Good: good}); err == nil {
		_ = userdir.WriteFile(c.path, content)
	}
}
