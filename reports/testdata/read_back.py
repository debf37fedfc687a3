"""Reads our output with parsers that are not ours.

read_back.py schema SCHEMA[#DEFINITION] FILE...  fails on a file that is not valid
read_back.py xml|html|markdown FILE              prints its element names and its text
"""

import html.parser
import json
import sys
import xml.etree.ElementTree


def validate(reference, files):
    import jsonschema

    path, _, definition = reference.partition("#")
    with open(path) as file:
        schema = json.load(file)
    if definition:
        schema = {"$defs": schema["$defs"], "$ref": "#/$defs/" + definition}
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    status = 0
    for name in files:
        with open(name, encoding="utf-8") as file:
            errors = [error.message for error in validator.iter_errors(json.load(file))]
        print(name, errors or "valid")
        status |= bool(errors)
    return status


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.attributes, self.text = [], [], ""
        self.feed(source)

    def handle_starttag(self, name, attributes):
        self.elements.append(name)
        self.attributes += [f"{key}={value}" for key, value in attributes]

    def handle_data(self, text):
        self.text += text


def read(kind, name):
    with open(name, encoding="utf-8") as file:
        source = file.read()
    if kind == "xml":
        nodes = list(xml.etree.ElementTree.fromstring(source).iter())
        return {
            "elements": [node.tag for node in nodes],
            "attributes": [f"{key}={value}" for node in nodes for key, value in node.items()],
            "text": "".join(nodes[0].itertext()),
        }
    if kind == "markdown":
        import markdown_it

        source = markdown_it.MarkdownIt().enable("table").render(source)
    page = Page(source)
    return {"elements": page.elements, "attributes": page.attributes, "text": page.text}


if sys.argv[1] == "schema":
    sys.exit(validate(sys.argv[2], sys.argv[3:]))
print(json.dumps(read(*sys.argv[1:])))
