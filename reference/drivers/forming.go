// Calls formingMagicSquare(s), with s in the form that the function declares: rows or one flat
// list, slices or arrays, of any kind of number.
package main

// Under these names, the imports cannot clash with anything that the student declares.
import (
	judgeFmt "fmt"
	judgeOs "os"
	judgeReflect "reflect"
)

// Reads a value of the given type that holds this many of the grid's cells.
func judgeRead(kind judgeReflect.Type, cells int) judgeReflect.Value {
	value := judgeReflect.New(kind).Elem()
	switch kind.Kind() {
	case judgeReflect.Ptr:
		return judgeRead(kind.Elem(), cells).Addr()
	case judgeReflect.Slice, judgeReflect.Array:
		length := cells
		if inner := kind.Elem().Kind(); inner == judgeReflect.Slice || inner == judgeReflect.Array {
			length = 3
		}
		if kind.Kind() == judgeReflect.Slice {
			value.Set(judgeReflect.MakeSlice(kind, length, length))
		}
		for at := 0; at < length; at++ {
			value.Index(at).Set(judgeRead(kind.Elem(), cells/length))
		}
	default:
		if _, err := judgeFmt.Scan(value.Addr().Interface()); err != nil {
			panic(err)
		}
	}
	return value
}

func main() {
	function := judgeReflect.ValueOf({{function}})
	if function.Type().NumIn() != 1 {
		panic("the function should be func(s [][]int32) int32")
	}
	results := function.Call([]judgeReflect.Value{judgeRead(function.Type().In(0), 9)})

	// A function that returns nothing has printed its answer.
	if len(results) == 0 {
		return
	}
	file, err := judgeOs.Create(judgeOs.Getenv("JUDGE_RESULT"))
	if err != nil {
		panic(err)
	}
	defer file.Close()
	judgeFmt.Fprintln(file, results[0].Interface())
}
