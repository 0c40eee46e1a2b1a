// Command empty does nothing. Its run time is the floor for any Go program.
package main

func main() {}
