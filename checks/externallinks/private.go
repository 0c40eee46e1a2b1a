package externallinks

import (
	"errors"
	"net/netip"
	"strings"
	"sync"
)

// errPrivate refuses a request that would stay inside the machine or its network.
var errPrivate = errors.New("it leads to a private address, which is never requested")

// reserved holds the ranges, beyond those that netip knows, that are not the public internet.
var reserved = sync.OnceValue(func() (prefixes []netip.Prefix) {
	for _, prefix := range []string{
		"0.0.0.0/8", "100.64.0.0/10", "168.63.129.16/32", "192.0.0.0/24", "192.0.2.0/24", "198.18.0.0/15",
		"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
		"::/96", "64:ff9b:1::/48", "100::/64", "2001::/32", "2001:db8::/32", "2002::/16", "fec0::/10",
	} {
		prefixes = append(prefixes, netip.MustParsePrefix(prefix))
	}
	return prefixes
})

func isPrivateAddress(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if raw := addr.As16(); netip.MustParsePrefix("64:ff9b::/96").Contains(addr) {
		addr = netip.AddrFrom4([4]byte(raw[12:])) // NAT64 carries an IPv4 address.
	}
	for _, prefix := range reserved() {
		if prefix.Contains(addr) {
			return true
		}
	}
	return !addr.IsGlobalUnicast() || addr.IsPrivate()
}

// isPrivateName reports whether a host name can only mean something local: it
// has one label or a local suffix, or is an address in disguise, as 0x7f.1 is.
func isPrivateName(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return false
	}
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	dot := strings.LastIndexByte(host, '.')
	switch top := host[dot+1:]; top {
	case "localhost", "local", "localdomain", "internal", "lan", "home", "corp", "svc", "arpa", "":
		return true
	default:
		return dot < 0 || '0' <= top[0] && top[0] <= '9'
	}
}
