#!/bin/sh
# Put the project's test command here.
npm test
