// Prints each name in the Go packages under a folder, with where go/types says that it is declared.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	places := token.NewFileSet()
	// A package that lacks some import still gives the rest of its names.
	checker := types.Config{Importer: importer.ForCompiler(places, "source", nil), Error: func(error) {}}
	err := filepath.WalkDir(os.Args[1], func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		} else if entry.Name() == "testdata" {
			return filepath.SkipDir
		}
		if found, err := build.ImportDir(path, 0); err == nil {
			printPackage(&checker, places, found)
		}
		return nil
	})
	if err != nil {
		panic(err)
	}
}

func printPackage(checker *types.Config, places *token.FileSet, found *build.Package) {
	var files []*ast.File
	for _, name := range found.GoFiles {
		if file, err := parser.ParseFile(places, filepath.Join(found.Dir, name), nil, 0); err == nil {
			files = append(files, file)
		}
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked, _ := checker.Check(found.ImportPath, places, files, &info)
	for name, object := range info.Uses {
		if _, isPackage := object.(*types.PkgName); isPackage || !object.Pos().IsValid() {
			continue
		}
		use, home := places.PositionFor(name.Pos(), false), places.PositionFor(object.Pos(), false)
		isLocal := object.Pkg() == checked && object.Parent() != checked.Scope() && object.Parent() != nil
		fmt.Printf("%s\t%d\t%d\t%s\t%s\t%d\t%t\n", use.Filename, use.Line, use.Column, name.Name, home.Filename, home.Line, isLocal)
	}
}
