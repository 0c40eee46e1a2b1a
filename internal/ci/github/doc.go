// Package github speaks to GitHub Actions: it reads the event that started a
// job, asks the API who approved a pull request, and writes the job's summary,
// outputs and comment.
package github
