package powershell

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
)

// builtinAliases holds the aliases of Windows PowerShell and of PowerShell 7.
const builtinAliases = " ?=where-object %=foreach-object ac=add-content cat=get-content cd=set-location " +
	"chdir=set-location clc=clear-content clear=clear-host cli=clear-item clp=clear-itemproperty cls=clear-host " +
	"compare=compare-object copy=copy-item cp=copy-item cpi=copy-item cpp=copy-itemproperty curl=invoke-webrequest " +
	"cvpa=convert-path del=remove-item diff=compare-object dir=get-childitem echo=write-output epcsv=export-csv " +
	"erase=remove-item etsn=enter-pssession fhx=format-hex fl=format-list foreach=foreach-object ft=format-table " +
	"fw=format-wide gal=get-alias gc=get-content gcb=get-clipboard gci=get-childitem gcim=get-ciminstance " +
	"gcm=get-command gdr=get-psdrive gi=get-item gjb=get-job gl=get-location gm=get-member gmo=get-module " +
	"gp=get-itemproperty gps=get-process gpv=get-itempropertyvalue group=group-object gsv=get-service gu=get-unique " +
	"gv=get-variable gwmi=get-wmiobject icim=invoke-cimmethod icm=invoke-command iex=invoke-expression " +
	"ihy=invoke-history ii=invoke-item ipcsv=import-csv ipmo=import-module irm=invoke-restmethod " +
	"iwmi=invoke-wmimethod iwr=invoke-webrequest kill=stop-process ls=get-childitem md=mkdir measure=measure-object " +
	"mi=move-item move=move-item mp=move-itemproperty mv=move-item nal=new-alias ndr=new-psdrive ni=new-item " +
	"nsn=new-pssession nv=new-variable ogv=out-gridview oh=out-host popd=pop-location ps=get-process " +
	"pushd=push-location pwd=get-location r=invoke-history rcim=remove-ciminstance rcjb=receive-job rd=remove-item " +
	"ren=rename-item ri=remove-item rjb=remove-job rm=remove-item rmdir=remove-item rmo=remove-module " +
	"rni=rename-item rnp=rename-itemproperty rp=remove-itemproperty rv=remove-variable rvpa=resolve-path " +
	"rwmi=remove-wmiobject sajb=start-job sal=set-alias saps=start-process sasv=start-service sc=set-content " +
	"scb=set-clipboard select=select-object set=set-variable si=set-item sl=set-location sleep=start-sleep " +
	"sls=select-string sort=sort-object sp=set-itemproperty spjb=stop-job spps=stop-process spsv=stop-service " +
	"start=start-process sv=set-variable tee=tee-object tnc=test-netconnection type=get-content " +
	"wget=invoke-webrequest where=where-object wjb=wait-job write=write-output "

// unalias returns the full name for a name in lower case.
func unalias(name string) string {
	_, after, ok := strings.Cut(builtinAliases, " "+name+"=")
	if !ok {
		return name
	}
	full, _, _ := strings.Cut(after, " ")
	return full
}

func oneOf(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

// cmdlet is one call of a cmdlet that is known here.
type cmdlet struct {
	*Shell
	invocation
	binding
	name string
}

// has reports whether a parameter was given.
func (c *cmdlet) has(name string) bool { return c.values[name] != nil }

// may reports whether a switch could be on, and is whether it certainly is.
func (c *cmdlet) may(name string) bool { return c.has(name) && c.values[name].truth() != no }
func (c *cmdlet) is(name string) bool  { return c.values[name].truth() == yes }

// word returns a parameter's text in lower case.
func (c *cmdlet) word(name string) string { return strings.ToLower(c.flatten(c.values[name])) }

// orInput returns a parameter's value, or else what comes down the pipeline.
func (c *cmdlet) orInput(name string) value {
	if c.has(name) {
		return c.values[name]
	}
	return c.input
}

// operands returns a parameter's value with the arguments that no parameter took.
func (c *cmdlet) operands(name string) value {
	values := []value{c.orInput(name)}
	for _, arg := range c.rest {
		values = append(values, arg.value)
	}
	return c.concat(values...)
}

// whatIf reports whether the cmdlet only says what it would do.
func (c *cmdlet) whatIf() bool {
	return c.is("whatif") || !c.has("whatif") && c.variables[whatIfKey].truth() == yes
}

// behaviour is a cmdlet's parameters, in the form of [parseParameters], and what
// it does.
type behaviour struct {
	parameters string
	follow     func(*cmdlet)
}

// cmdlet follows a cmdlet, and reports whether it is one that is known here.
func (sh *Shell) cmdlet(written, name string, call invocation) bool {
	var known behaviour
	for _, find := range [...]func(string) behaviour{fileCmdlet, dataCmdlet, sessionCmdlet, processCmdlet, webCmdlet} {
		if known = find(name); known.follow != nil {
			break
		}
	}
	if known.follow == nil {
		return false
	}
	c := &cmdlet{
		Shell:      sh,
		invocation: call,
		name:       name,
		binding:    bind(parseParameters(known.parameters), call.args, true),
	}
	switch variable, _ := c.values["outvariable"].known(); {
	case c.meansProgram(written):
		sh.native(written, call)
	case variable != "":
		output := sh.collect(func() { known.follow(c) })
		sh.set(strings.TrimPrefix(variable, "+"), output)
		sh.emit(output)
	default:
		known.follow(c)
	}
	return true
}

// meansProgram reports whether an alias is written as the program of that name,
// which is what runs wherever PowerShell lacks the alias.
func (c *cmdlet) meansProgram(written string) bool {
	first := c.flatten(c.values["path"])
	switch written {
	case "curl", "wget":
		return !slices.ContainsFunc(c.args, func(arg argument) bool {
			return oneOf(strings.ToLower(arg.flag), "-uri -method -outfile -headers -body -infile -usebasicparsing")
		})
	case "sc":
		return oneOf(strings.ToLower(first), "query queryex qc start stop pause delete create config failure")
	case "rm", "rmdir", "cp", "mv", "cat", "ls", "mkdir", "kill", "ps", "tee", "diff", "sort":
		return c.hasStrayFlag() || slices.ContainsFunc(c.args, func(arg argument) bool {
			return arg.flag == "" && strings.HasPrefix(c.flatten(arg.value), "-")
		})
	}
	return false
}

// isCmdletName reports whether a name in lower case is one of PowerShell's verbs,
// a dash and a noun.
func isCmdletName(name string) bool {
	const verbs = " add approve assert backup block checkpoint clear close compare complete compress confirm connect " +
		"convert convertfrom convertto copy debug deny deploy disable disconnect dismount edit enable enter exit " +
		"expand export find format get grant hide import initialize install invoke join limit lock measure merge " +
		"mount move new open optimize out protect publish push read receive register remove rename repair request " +
		"reset resize resolve restart restore resume revoke save search select send set show split start stop submit " +
		"suspend sync test trace unblock uninstall unlock unprotect unpublish unregister update use wait watch write "
	verb, noun, ok := strings.Cut(name, "-")
	return ok && noun != "" && !strings.ContainsAny(noun, `-./\`) && strings.Contains(verbs, " "+verb+" ")
}

// otherCmdlet reports a cmdlet by its own name, with its flags in the long form.
func (sh *Shell) otherCmdlet(name string, call invocation) {
	c := &cmdlet{Shell: sh, invocation: call, name: name}
	c.binding = bind(parseParameters("path|literalpath|filepath|outfile|file"), call.args, true)
	words := []string{Wrapper, name}
	if service := serviceCommand(name); service != nil {
		words = service
	}
	for _, arg := range call.args {
		if flag := strings.ToLower(arg.flag); flag != "" && !syntax.Abbreviates(flag, "-whatif") {
			words = append(words, "-"+flag)
		}
		sh.mayRun(arg.value)
		for _, it := range arg.value.items() {
			if it.kind != block && it.kind != boolean {
				words = append(words, sh.texts(single(it))...)
			}
		}
	}
	if c.whatIf() {
		words = append(words, "--whatif")
	}
	sh.run(call.input, words...)
	if strings.HasPrefix(name, "export-") || strings.HasPrefix(name, "save-") {
		c.write(c.values["path"], call.input, false)
	}
}

// serviceCommand returns the command of a cloud's own program that does what one
// of its cmdlets does, or nil.
func serviceCommand(name string) []string {
	verb, noun, _ := strings.Cut(name, "-")
	action := "update"
	switch {
	case oneOf(verb, "get find search test select connect disconnect read measure resolve export save import wait"),
		strings.HasSuffix(noun, "context"), verb == "new" && strings.HasSuffix(noun, "config"):
		action = "list"
	case oneOf(verb, "remove clear unregister"):
		action = "delete"
	}
	switch name {
	case "get-azkeyvaultsecret":
		return []string{"az", "keyvault", "secret", "show"}
	case "get-azaccesstoken":
		return []string{"az", "account", "get-access-token"}
	case "get-azstorageaccountkey":
		return []string{"az", "storage", "account", "keys", "list"}
	case "get-secsecretvalue":
		return []string{"aws", "secretsmanager", "get-secret-value"}
	}
	if resource, ok := strings.CutPrefix(noun, "az"); ok {
		return []string{"az", resource, action}
	}
	if resource, ok := strings.CutPrefix(noun, "mg"); ok {
		return []string{"az", "ad", resource, action}
	}
	for service := range strings.FieldsSeq("s3 ec2 iam rds lm cfn ddb ecs eks ecr sqs sns ssm r53 sts") {
		if resource, ok := strings.CutPrefix(noun, service); ok && resource != "" {
			return []string{"aws", strings.Replace(service, "s3", "s3api", 1), action + "-" + resource}
		}
	}
	return nil
}
