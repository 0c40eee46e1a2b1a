package powershell

import (
	"slices"
	"strings"
)

// webCmdlet knows the cmdlets that make HTTP requests.
func webCmdlet(name string) behaviour {
	switch name {
	case "invoke-webrequest", "invoke-restmethod":
		return behaviour{"<uri> method|custommethod|cm body form infile outfile headers token credential contenttype " +
			"useragent websession sessionvariable|sv timeoutsec|connectiontimeoutseconds operationtimeoutseconds " +
			"maximumredirection maximumretrycount retryintervalsec proxy proxycredential authentication certificate " +
			"certificatethumbprint sslprotocol httpversion transferencoding unixsocket statuscodevariable " +
			"responseheadersvariable|rhv usebasicparsing! usedefaultcredentials! skipcertificatecheck! passthru! " +
			"skiphttperrorcheck! skipheadervalidation! disablekeepalive! noproxy! resume! followrellink!",
			(*cmdlet).webRequest}
	case "start-bitstransfer":
		return behaviour{"<source> <destination> transfertype", func(c *cmdlet) {
			request := webCall{url: c.values["source"], saveAs: c.values["destination"]}
			if strings.HasPrefix(c.word("transfertype"), "upload") {
				request = webCall{method: text("PUT"), url: c.values["destination"], upload: c.values["source"]}
			}
			c.send(request)
		}}
	}
	return behaviour{}
}

// webCall is an HTTP request. Without a method it is a GET.
type webCall struct {
	method, url, headers, body, upload, saveAs, proxy value
}

func (c *cmdlet) webRequest() {
	request := webCall{
		method: c.values["method"], url: c.values["uri"], body: c.concat(c.orInput("body"), c.values["form"]),
		headers: c.concat(c.values["headers"], c.values["token"], c.values["credential"]),
		upload:  c.values["infile"], saveAs: c.values["outfile"], proxy: c.values["proxy"],
	}
	for _, form := range c.values["form"].items() {
		for _, it := range c.anyField(form).items() {
			if it.kind == file {
				request.upload = c.concat(request.upload, single(it))
			}
		}
	}
	c.emit(c.send(request))
}

// send tells the host of a request, as curl, and returns the response.
func (sh *Shell) send(request webCall) (response value) {
	var options []string
	add := func(flag string, values []string) {
		for _, content := range values {
			options = append(options, flag, content)
		}
	}
	add("-H", sh.texts(request.headers))
	add("--data-raw", sh.texts(request.body))
	add("-T", sh.paths(request.upload))
	add("-o", sh.paths(request.saveAs))
	add("--proxy", sh.texts(request.proxy))
	methods := sh.texts(request.method)
	if len(methods) == 0 {
		methods = []string{"GET"}
	}
	for _, method := range methods {
		words := []string{"curl"}
		if method = strings.ToUpper(method); method != "GET" {
			words = append(words, "-X", method)
		} else if it, _ := request.body.sole(); it.kind == table {
			words = append(words, "-G") // The fields go into the address.
		}
		for _, url := range sh.texts(request.url) {
			response = sh.either(response, sh.capture(nil, slices.Concat(words, options, []string{url})...))
		}
	}
	return response
}

// The classes that make HTTP requests.
const (
	webClient  = "net.webclient"
	httpClient = "net.http.httpclient"
	webRequest = "net.webrequest"
)

// webMethod follows a method of one of those classes, and reports whether it is one.
func (sh *Shell) webMethod(name string, args methodArgs) (value, bool) {
	request := webCall{url: args.at(0)}
	switch name = strings.TrimSuffix(strings.TrimSuffix(name, "async"), "task"); name {
	case "downloadstring", "downloaddata", "openread", "get", "getstring", "getbytearray", "getstream":
	case "downloadfile":
		request.saveAs = args.at(1)
	case "uploadfile":
		request.method, request.upload = text("POST"), args.at(len(args)-1)
	case "uploadstring", "uploaddata", "uploadvalues", "openwrite":
		request.method, request.body = text("POST"), args.at(len(args)-1)
	case "post", "put", "patch", "delete":
		request.method, request.body = text(name), args.at(1)
	case "send":
		message, _ := args.at(0).sole()
		request = webCall{method: message.field("0"), url: message.field("1"), body: message.field("content")}
		if request.url == nil {
			sh.cannotSee("an HTTP request")
		}
	default:
		return nil, false
	}
	return sh.send(request), true
}
