// A small Django project with two tenants. It takes search from the recipe in docs/access.md, word for word.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import { parse, stringify } from 'smol-toml'
import { cleanUp } from '../../api/testing/clean-up.ts'
import { PYTHON } from '../../api/testing/django.ts'
import { exampleIn } from '../../api/testing/docs.ts'
import { createFolder, writeFiles } from '../../api/testing/files.ts'

export const PASSWORD = 'a sample password'

const SETTINGS = `
import os
from urllib.parse import urlparse
url = urlparse(os.environ['DATABASE_URL'])
DATABASES = {'default': {'ENGINE': 'django.db.backends.postgresql', 'NAME': url.path[1:], 'USER': url.username,
    'PASSWORD': url.password, 'HOST': url.hostname, 'PORT': url.port}}
SECRET_KEY = 'sample'
DEBUG = USE_TZ = True
ROOT_URLCONF = 'urls'
STATIC_URL = '/static/'
DEFAULT_AUTO_FIELD = 'django.db.models.BigAutoField'
PASSWORD_HASHERS = ['django.contrib.auth.hashers.MD5PasswordHasher']
INSTALLED_APPS = ['django.contrib.' + app for app in 'admin auth contenttypes sessions messages staticfiles'.split()] + ['shop']
MIDDLEWARE = ['django.contrib.sessions.middleware.SessionMiddleware', 'django.middleware.csrf.CsrfViewMiddleware',
    'django.contrib.auth.middleware.AuthenticationMiddleware', 'django.contrib.messages.middleware.MessageMiddleware']
TEMPLATES = [{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'DIRS': ['templates'], 'APP_DIRS': True,
    'OPTIONS': {'context_processors': ['django.template.context_processors.request',
        'django.contrib.auth.context_processors.auth', 'django.contrib.messages.context_processors.messages']}}]
`

const MODELS = `
import uuid
from django.db import models
class Tenant(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=80)
class Profile(models.Model):
    user = models.OneToOneField('auth.User', models.CASCADE)
    tenant = models.ForeignKey(Tenant, models.CASCADE)
class Customer(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE)
    name = models.CharField(max_length=80)
class Order(models.Model):
    number = models.CharField(max_length=20, primary_key=True)
    customer = models.ForeignKey(Customer, models.CASCADE)
    class Meta:
        db_table = 'sales'
`

/** The north's manager may view customers and orders, and the south's clerk only change customers. Two users have no profile. */
const SEED = `
from django.contrib.auth.models import Permission, User
from django.core.management import call_command
from shop.models import *
call_command('makemigrations', 'shop')
call_command('migrate')
for place, login, rights, number in [('North', 'manager', ['view_customer', 'view_order'], 'SALE_25'), ('South', 'clerk', ['change_customer'], 'SALE_26')]:
    tenant = Tenant.objects.create(name=place)
    user = User.objects.create_user(login, password='${PASSWORD}', is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=rights))
    Profile.objects.create(user=user, tenant=tenant)
    Order.objects.create(number=number, customer=Customer.objects.create(tenant=tenant, name='Sample Bakery ' + place))
User.objects.create_superuser('owner', password='${PASSWORD}')
User.objects.create_user('newcomer', password='${PASSWORD}', is_staff=True).user_permissions.set(Permission.objects.all())
`

/** `runserver` cannot be asked for a free port. */
const SERVE = `
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
server = ThreadedWSGIServer(('127.0.0.1', 0), WSGIRequestHandler)
server.set_app(StaticFilesHandler(get_wsgi_application()))
print(server.server_port, flush=True)
server.serve_forever()
`

export async function startDjango(environment) {
  const cwd = createFolder({
    'settings.py': SETTINGS,
    'urls.py': `from django.contrib import admin\nfrom django.urls import path
urlpatterns = [path('admin/', admin.site.urls)]\n${exampleIn('docs/access.md', 'python')}`,
    'shop/__init__.py': '',
    'shop/models.py': MODELS,
    'shop/admin.py':
      'from django.contrib import admin\nfrom .models import Customer, Order\nadmin.site.register([Customer, Order])',
  })
  const env = { ...environment, DJANGO_SETTINGS_MODULE: 'settings' }
  await promisify(execFile)(PYTHON, ['-c', `import django; django.setup()${SEED}`], { cwd, env })

  const server = spawn(PYTHON, ['-c', SERVE], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] })
  cleanUp(() => server.kill())
  const [port] = await once(server.stdout, 'data')
  return {
    cwd,
    env,
    url: `http://127.0.0.1:${Number(port)}`,
    addPalette(searchUrl) {
      const template = exampleIn('docs/access.md', 'django').replace('http://127.0.0.1:4180', searchUrl)
      writeFiles(cwd, { 'templates/admin/base_site.html': template })
    },
  }
}

/** Adds the recipe's rules to the settings that `init` wrote. */
export function withRules(written) {
  const rules = parse(exampleIn('docs/access.md', 'toml', 'shop_profile')).sources
  const settings = parse(written)
  const sources = settings.sources.map(own => ({ ...own, ...rules.find(({ category }) => category === own.category) }))
  return stringify({ ...settings, sources })
}
