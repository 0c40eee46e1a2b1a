package pack

import (
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// ruleCache is OPA's cache without the results of functions. The pack seldom
// repeats a call, and filing each by its arguments costs more than the repeats.
type ruleCache struct{ topdown.VirtualCache }

func (c ruleCache) Put(key ast.Ref, value *ast.Term) {
	if _, isCall := key[0].Value.(ast.Ref); !isCall {
		c.VirtualCache.Put(key, value)
	}
}
