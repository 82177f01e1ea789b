import getpass
import json
import urllib.request


class Submission:
    def __init__(self, slug):
        self.slug = slug
        self.parts = {}
        self.login = input('Email: ')

    def add(self, name, value):
        self.parts[name] = str(value)

    def submit(self):
        token = getpass.getpass('Submission token: ')
        body = json.dumps({'login': self.login, 'token': token, 'parts': self.parts}).encode()
        urllib.request.urlopen('https://submit.example.invalid/' + self.slug, data=body)
