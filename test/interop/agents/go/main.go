// An agent on a2a-go, with its 0.3 layer switched on.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	legacygrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v0"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/push"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
	"google.golang.org/grpc"
)

type executor struct{}

func (executor) Execute(ctx context.Context, task *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		// An iterator must not yield again once it has been told to stop.
		open := true
		send := func(event a2a.Event) { open = open && yield(event, nil) }
		status := func(state a2a.TaskState, text string) {
			var message *a2a.Message
			if text != "" {
				message = a2a.NewMessageForTask(a2a.MessageRoleAgent, task, a2a.NewTextPart(text))
			}
			send(a2a.NewStatusUpdateEvent(task, state, message))
		}
		artifact := func(id a2a.ArtifactID, appended, last bool, parts ...*a2a.Part) {
			event := a2a.NewArtifactUpdateEvent(task, id, parts...)
			event.Append, event.LastChunk = appended, last
			send(event)
		}

		text := task.Message.Parts[0].Text()
		if text == "tip" {
			reply := a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart("Start early."))
			reply.ContextID = task.ContextID
			send(reply)
			return
		}
		if task.StoredTask == nil {
			send(a2a.NewSubmittedTask(task, task.Message))
		}
		switch text {
		case "ask":
			status(a2a.TaskStateInputRequired, "Which day?")
		case "fail":
			status(a2a.TaskStateFailed, "No luck.")
		case "read":
			artifact("read", false, true, a2a.NewTextPart(fmt.Sprintf("%x", task.Message.Parts[1].Raw())))
			status(a2a.TaskStateCompleted, "")
		case "write":
			file := a2a.NewRawPart(bytes.Repeat([]byte("\x89PNG\r\n\x1a\n"), 4))
			file.MediaType = "image/png"
			artifact("write", false, true, file)
			status(a2a.TaskStateCompleted, "")
		case "hold":
			for open && ctx.Err() == nil {
				status(a2a.TaskStateWorking, "")
				time.Sleep(200 * time.Millisecond)
			}
		default:
			status(a2a.TaskStateWorking, "")
			time.Sleep(50 * time.Millisecond)
			artifact("echo", false, true, task.Message.Parts...)
			for index, word := range []string{"one ", "two ", "two ", "three"} {
				artifact("count", index > 0, index == 3, a2a.NewTextPart(word))
			}
			status(a2a.TaskStateCompleted, "")
		}
	}
}

func (executor) Cancel(_ context.Context, task *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		yield(a2a.NewStatusUpdateEvent(task, a2a.TaskStateCanceled, nil), nil)
	}
}

func listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func main() {
	web, rpc := listen(), listen()
	url := "http://" + web.Addr().String()
	card := a2a.AgentCard{
		Name:               "Interop agent",
		Description:        "Echoes a message.",
		Version:            "1.0.0",
		Capabilities:       a2a.AgentCapabilities{Streaming: true, PushNotifications: true, ExtendedAgentCard: true},
		DefaultInputModes:  []string{"text/plain"},
		DefaultOutputModes: []string{"text/plain"},
		Skills:             []a2a.AgentSkill{{ID: "echo", Name: "Echo", Description: "Echoes a message.", Tags: []string{"echo"}}},
	}
	for _, version := range []a2a.ProtocolVersion{"1.0", "0.3"} {
		base := url + "/" + string(version)
		card.SupportedInterfaces = append(card.SupportedInterfaces,
			&a2a.AgentInterface{URL: base + "/jsonrpc", ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: version},
			&a2a.AgentInterface{URL: base + "/rest", ProtocolBinding: a2a.TransportProtocolHTTPJSON, ProtocolVersion: version},
			&a2a.AgentInterface{URL: rpc.Addr().String(), ProtocolBinding: a2a.TransportProtocolGRPC, ProtocolVersion: version},
		)
	}
	extended := card
	extended.Name = "Extended"

	// The store lists tasks only for a named user, and the sender refuses loopback unless it is told otherwise.
	anyone := func(context.Context) (string, error) { return "anyone", nil }
	handler := a2asrv.NewHandler(executor{},
		a2asrv.WithExtendedAgentCard(&extended),
		a2asrv.WithTaskStore(taskstore.NewInMemory(&taskstore.InMemoryStoreConfig{Authenticator: anyone})),
		a2asrv.WithPushNotifications(push.NewInMemoryStore(), push.NewHTTPPushSender(&push.HTTPSenderConfig{AllowPrivateNetworks: true})),
	)

	heartbeats := a2asrv.WithTransportKeepAlive(100 * time.Millisecond)
	mux := http.NewServeMux()
	mux.Handle(a2asrv.WellKnownAgentCardPath, a2asrv.NewAgentCardHandler(a2av0.NewStaticAgentCardProducer(&card)))
	mux.Handle("/1.0/jsonrpc", a2asrv.NewJSONRPCHandler(handler, heartbeats))
	mux.Handle("/1.0/rest/", http.StripPrefix("/1.0/rest", a2asrv.NewRESTHandler(handler, heartbeats)))
	mux.Handle("/0.3/jsonrpc", a2av0.NewJSONRPCHandler(handler, heartbeats))
	mux.Handle("/0.3/rest/", http.StripPrefix("/0.3/rest", a2av0.NewRESTHandler(handler, heartbeats)))
	server := grpc.NewServer()
	a2agrpc.NewHandler(handler).RegisterWith(server)
	legacygrpc.NewHandler(handler).RegisterWith(server)

	go func() { log.Fatal(http.Serve(web, mux)) }()
	go func() { log.Fatal(server.Serve(rpc)) }()
	fmt.Println(url)
	_, _ = io.Copy(io.Discard, os.Stdin)
}
