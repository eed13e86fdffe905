// Package web serves the web UI: read-only pages, rendered on the server from
// the history of the engine's events. One small script keeps them current.
package web

import (
	"crypto/rand"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"goshell/ui/history"
)

const (
	loopback    = "127.0.0.1"
	defaultPort = 4040
	portTries   = 64
	tokenLength = 16 // base32 characters, so 80 bits
)

// ErrAddress is the error of Start for an address that is not one.
var ErrAddress = errors.New("want a port or HOST:PORT, such as 4050 or localhost:4050")

// Server is a running web UI.
type Server struct {
	url  string
	http *http.Server
}

// Start serves the pages about h at addr, which is HOST:PORT or a bare port on
// loopback. An empty addr means loopback port 4040, or the next one that is free.
// It only opens the port: all other work waits for the first request.
func Start(addr string, h *history.History) (*Server, error) {
	listener, host, err := listen(addr)
	if err != nil {
		return nil, err
	}
	token := strings.ToLower(rand.Text()[:tokenLength])
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	s := &Server{
		url: "http://" + net.JoinHostPort(host, port) + "/" + token + "/",
		http: &http.Server{
			Handler:           guard{host: host, token: token, next: newSite(h, "/"+token+"/")},
			ReadHeaderTimeout: 10 * time.Second,
			WriteTimeout:      time.Minute,
			IdleTimeout:       time.Minute,
			ErrorLog:          log.New(io.Discard, "", 0), // a client must not write on the prompt
		},
	}
	go func() { _ = s.http.Serve(listener) }() // it returns on Close
	return s, nil
}

// URL gives the address of the first page. It holds the secret token.
func (s *Server) URL() string { return s.url }

// Close stops serving.
func (s *Server) Close() { _ = s.http.Close() }

// listen opens addr, and gives the host by which browsers reach it.
func listen(addr string) (net.Listener, string, error) {
	if addr == "" {
		listener, err := listenFrom(defaultPort)
		return listener, loopback, err
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		host, port = "", addr
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, "", ErrAddress
	}
	if host == "" {
		host = loopback
	}
	name := host
	if net.ParseIP(host).IsUnspecified() {
		if name, err = os.Hostname(); err != nil {
			return nil, "", err
		}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	return listener, name, err
}

// listenFrom opens the first free loopback port from first on, or failing that any.
func listenFrom(first int) (net.Listener, error) {
	for port := first; port < first+portTries; port++ {
		if listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(port))); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp", net.JoinHostPort(loopback, "0"))
}
