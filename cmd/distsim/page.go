package main

import (
	"io"
	"path/filepath"
	"strings"

	"distsim/internal/view"
	"distsim/internal/web"
)

type reportFlag struct {
	Report string `placeholder:"FILE.html" help:"Also write a report with pictures, as one file that works offline."`
}

// writeReport makes the page only if it is wanted.
func (f *reportFlag) writeReport(c *console, files []string, draw func() (*view.Page, error)) error {
	if f.Report == "" {
		return nil
	}
	return c.writeWhole(f.Report, func(out io.Writer) error {
		page, err := draw()
		if err != nil {
			return err
		}
		var names []string
		for _, file := range files {
			names = append(names, filepath.Base(file))
		}
		page.Title, page.Command = strings.Join(names, ", "), view.Command(c.args...)
		return web.WriteReport(out, page)
	})
}
