//go:build !linux

package task

func adviseHugePages(int) {}
