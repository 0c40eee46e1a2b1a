// Command gatepost gates what AI agents do in a repository and verifies the
// files they change.
package main

import "github.com/gatepost/gatepost/app"

func main() { app.Main() }
