// Command gatepost gates what AI agents do in a repository and verifies the
// files they change.
package main

import (
	"os"

	"github.com/gatepost/gatepost/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
